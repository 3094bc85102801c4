from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from coverage.models import Handoff, Post, Run
from tests.support.chats import REVIEWER, TEAMMATE
from tests.support.handbook import QUESTION

UNKNOWN = "Who won the office table tennis final?"


@pytest.fixture
def wait(murph):
    with time_machine.travel(timezone.now()) as clock:
        yield lambda minutes: (clock.shift(timedelta(minutes=minutes)), murph.settle())


def test_both_are_off_by_default(murph, chat, wait):
    chat.cover(profile="grounded", away_actor=TEAMMATE)

    chat.say(f"{chat.name(TEAMMATE)} {QUESTION}", mention=False)
    chat.say(QUESTION, mention=False)
    wait(60)

    assert not Run.objects.exists()


def test_a_mention_of_the_person_who_is_away_is_answered(murph, chat):
    chat.cover(profile="grounded", away="Dana", away_actor=TEAMMATE, answers_for_away=True)

    chat.say(f"thanks {chat.name(TEAMMATE)}!", mention=False)
    chat.say(f"{chat.name(REVIEWER)} {QUESTION}", mention=False)
    run = chat.ask(f"{chat.name(TEAMMATE)} {QUESTION}", mention=False)

    [reply] = chat.said(run.thread.key)
    assert "45 days" in reply and "covering for Dana" in reply and Run.objects.count() == 1


def test_answering_for_someone_needs_to_know_who(murph):
    body = {"workspace": "web", "channels": ["help"], "ends_at": "2099-01-01T00:00Z", "answers_for_away": True}

    assert "say who they are" in murph.call("POST", "/sessions", body).json()["detail"]


def test_a_question_that_nobody_answers_gets_a_confident_answer_after_the_wait(murph, chat, wait):
    chat.cover(profile="grounded", unanswered_minutes=10)
    key = chat.say(QUESTION, mention=False)
    chat.say("+1", actor=TEAMMATE, thread=key, mention=False)

    wait(9)
    assert not Run.objects.exists()
    wait(1)

    [reply] = chat.said(key)
    assert "45 days" in reply


@pytest.mark.parametrize("why", ["in the thread", "in the channel", "no question", "for someone"])
def test_murph_keeps_out_of_it(murph, chat, wait, why):
    chat.cover(profile="grounded", unanswered_minutes=10)
    texts = {"no question": "Build logs are kept a while.", "for someone": f"{chat.name(TEAMMATE)} {QUESTION}"}
    key = chat.say(texts.get(why, QUESTION), mention=False)
    if why.startswith("in the"):
        chat.say("Six weeks or so.", actor=TEAMMATE, thread=key if "thread" in why else None, mention=False)

    wait(10)

    assert not Run.objects.exists()


@pytest.mark.parametrize(
    "question", [UNKNOWN, "What is the salary band for staff designers?", "Can I talk to a human?"]
)
def test_without_a_confident_answer_it_says_nothing_and_troubles_nobody(murph, wait, question):
    murph.ok("POST", "/teammates", {"workspace": "web", "actor": "ann", "hours": "every day UTC"})
    murph.cover(profile="grounded", unanswered_minutes=10)
    key = murph.say(question, mention=False)["id"]

    wait(10)
    murph.say("Anyone at all?", thread=key, mention=False)
    wait(10)

    assert Run.objects.get().outcome == "abstained" and not (Post.objects.exists() or Handoff.objects.exists())


def test_under_manual_review_its_draft_waits_without_a_note(murph, wait):
    murph.cover(unanswered_minutes=10)
    murph.say(QUESTION, mention=False)

    wait(10)
    murph.decide(murph.review(Run.objects.get()), "reject")
    murph.settle()

    assert not Post.objects.exists()
