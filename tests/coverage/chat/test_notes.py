from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from coverage.models import Post, Profile, Run
from tests.support.chats import ASKER
from tests.support.handbook import QUESTION

UNKNOWN = "Who won the office table tennis final?"
NO_ANSWER = "I can't answer this one"


def said(run):
    return list(run.thread.messages.filter(from_murph=True).values_list("text", flat=True))


def test_a_question_with_no_answer_gets_one_note_that_says_when_the_team_is_back(chat):
    chat.cover(away="Dana")

    [note] = chat.said(chat.ask(UNKNOWN).thread.key)

    assert NO_ANSWER in note and "Expect Dana back on" in note


def test_each_question_in_a_thread_gets_its_word_and_murph_introduces_itself_once(murph):
    murph.cover()
    run = murph.ask(UNKNOWN)

    murph.ask("And who came second in the darts league?", thread=run.thread.key)

    assert [(NO_ANSWER in note, "I'm Murph" in note) for note in said(run)] == [(True, True), (True, False)]


@pytest.mark.parametrize(
    ("minutes", "words", "notes"), [(1, QUESTION, 1), (31, QUESTION, 2), (1, "I need a human please", 2)]
)
def test_the_word_that_a_person_will_look_is_repeated_only_later_or_when_asked_for(murph, minutes, words, notes):
    murph.cover()
    run = murph.ask(QUESTION)

    with time_machine.travel(timezone.now() + timedelta(minutes=minutes)):
        murph.ask(words, thread=run.thread.key)

    assert ["A person will look" in note for note in said(run)] == [True] * notes


def test_a_blocked_topic_reads_just_as_no_answer_does(murph):
    murph.cover()

    blocked = murph.ask("What is the salary band for staff designers?")

    assert blocked.gate == "blocked_topic"
    assert said(blocked) == said(murph.ask(UNKNOWN)) != []


def test_a_failed_run_gets_a_note_with_no_error(murph, model):
    model.usual["Draft"] = 400
    murph.cover(profile="grounded")

    run = murph.ask(QUESTION)

    [note] = said(run)
    assert run.outcome == "failed" and "I couldn't work on this just now" in note and "400" not in note


def test_a_dry_run_and_a_profile_without_notes_stay_silent(murph):
    murph.cover("trial", mode="dry_run")
    murph.ask(UNKNOWN, channel="trial")
    Profile.objects.update(holding_note=False)
    murph.cover()
    murph.ask(UNKNOWN)
    murph.say(UNKNOWN, channel="uncovered")
    murph.settle()

    assert Run.objects.count() == 2 and not Post.objects.exists()


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Wer hat das Tischtennisfinale im Büro gewonnen?", "Das Team ist voraussichtlich"),
        ("¿Quién ganó la final de tenis de mesa de la oficina?", "Se espera que el equipo vuelva"),
        ("Quem ganhou a final de tênis de mesa do escritório?", "Previsão de volta da equipe"),
        ("Qui a gagné la finale de tennis de table du bureau ?", "Retour de l'équipe prévu"),
        ("社内の卓球大会で優勝したのは誰ですか？", "に戻る予定です"),
        ("Kto wygrał finał tenisa stołowego w naszym biurze?", "Expect the team back"),
    ],
)
def test_the_note_is_in_the_askers_language_and_the_admin_stays_english(murph, log_in, question, words):
    murph.cover()

    [note] = said(murph.ask(question))

    assert words in note
    page = log_in("auditor").get("/admin/coverage/run/", headers={"Accept-Language": "de"})
    assert "Log out" in page.text


@pytest.mark.parametrize(("when", "has_end"), [("every day UTC", False), ("every day {} to {} UTC", True)])
def test_cover_that_never_ends_gives_no_return_time(murph, when, has_end):
    hour = timezone.now().hour
    when = when.format(f"{(hour - 2) % 24:02}:00", end := f"{(hour + 3) % 24:02}:00")
    murph.ok("POST", "/schedules", {"name": "cover", "workspace": "web", "channels": ["help"], "when": when})

    [note] = said(murph.ask(UNKNOWN))

    assert ("back on" in note, f"{end} UTC" in note) == (has_end, has_end)


def test_a_mention_in_a_channel_that_is_not_covered_gets_one_private_notice_a_day(murph, chat):
    for _ in range(2):
        chat.say(QUESTION)
        chat.say("Morning, all.", mention=False)
    murph.settle()

    [notice] = Post.objects.filter(state="sent")
    assert notice.private_to == ASKER and "not covering" in notice.note


def test_an_asker_who_is_over_a_limit_is_told_once(murph, in_slack):
    murph.configure(limits={"runs_per_person": 1})
    in_slack.cover(profile="grounded")

    for _ in range(3):
        in_slack.say(QUESTION)
    murph.settle()

    assert ["too many questions" in post.note for post in Post.objects.filter(private_to=ASKER)] == [True]
