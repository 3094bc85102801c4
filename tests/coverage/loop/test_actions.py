"""Each of the six actions, and what a dry run makes of them."""

from datetime import timedelta

import pytest
from django.utils import timezone

from coverage.drafting.reminder_times import asked_time
from coverage.memory import notes
from coverage.models import Memory, Message, Post, Reminder
from tests.fakes.anthropic import draft
from tests.support.handbook import FACT, QUESTION
from tests.support.servers import eventually

REMIND = "Remind me in 2 hours to check the nightly build"
KAFKA = "Why does the Kafka consumer lag?"
ACTIONS = [
    (QUESTION, draft(), FACT),
    (QUESTION, draft("Do you mean the build logs?", "", "ask"), "Do you mean the build logs?"),
    (KAFKA, draft("Dana knows: it lags.", "", "redirect") | {"redirect_to": "dana"}, "For this, please ask @dana."),
    (QUESTION, draft("This needs someone who is away.", "", "defer"), "This needs someone who is away."),
    (REMIND, draft("Sure!", "", "remind") | {"remind_when": "in 2 hours"}, "I will remind you in this thread on"),
]


@pytest.fixture(autouse=True)
def memory():
    notes.save(Memory(workspace="web", text="The office is in Leeds. Ask @dana about Kafka and its consumers."))


def pass_hours(murph, monkeypatch, hours):
    later = timezone.now() + timedelta(hours=hours)
    monkeypatch.setattr(timezone, "now", lambda: later)
    for _ in range(2):
        murph.work(Reminder)
        Post.objects.exclude(due_at=None).update(due_at=later)
        murph.work(Post)


@pytest.mark.parametrize(("question", "answer", "posted"), ACTIONS)
def test_an_action_is_posted(murph, model, question, answer, posted):
    murph.cover(profile="grounded")
    model.script["Draft"] = [answer]

    run = murph.ask(question)

    assert (run.outcome, run.action.kind) == ("sent", answer["action"])
    assert murph.replies(run)[0].startswith(posted)


@pytest.mark.parametrize(("question", "answer", "posted"), ACTIONS)
def test_a_dry_run_records_the_action_and_does_nothing(murph, model, question, answer, posted):
    murph.cover(profile="grounded", mode="dry_run")
    model.script["Draft"] = [answer]

    run = murph.ask(question)

    assert (run.outcome, run.action.kind) == ("abstained", answer["action"])
    assert "would have been sent" in run.reason
    assert run.action.text.startswith(posted)
    assert not (Post.objects.exists() or Reminder.objects.exists())


def test_abstaining_posts_nothing(murph, model):
    murph.cover(profile="grounded")
    model.script["Draft"] = [draft("Nothing covers this.", "", "abstain")]

    run = murph.ask(KAFKA)

    assert (run.outcome, run.reason, murph.replies(run)) == ("abstained", "Nothing covers this.", [])


@pytest.mark.parametrize("target", ["@mallory", "dan", "The office is in Leeds", None])
def test_a_redirect_to_someone_whom_memory_does_not_name_is_held(murph, model, target):
    murph.cover(profile="yolo")
    model.script["Draft"] = [draft("Please ask mallory.", "", "redirect") | {"redirect_to": target}]

    run = murph.ask(KAFKA)

    assert (run.outcome, run.gate) == ("queued", "grounding")


def test_with_no_model_memory_still_redirects_but_not_for_outsiders(murph):
    murph.cover(channels=["help", "shared"])

    assert murph.ask(KAFKA).action.text == "For this, please ask @dana."
    assert murph.ask("Where is the nearest bakery?").outcome == "abstained"
    assert murph.ask(KAFKA, channel="shared", external=True).outcome == "abstained"


def test_a_reminder_fires_once_though_its_session_has_ended(murph, monkeypatch):
    session = murph.cover(profile="grounded")
    run = murph.ask(REMIND)
    murph.ok("POST", f"/sessions/{session}/stop")

    pass_hours(murph, monkeypatch, 1.9)
    assert len(murph.replies(run)) == 1
    pass_hours(murph, monkeypatch, 0.2)
    pass_hours(murph, monkeypatch, 24)

    [_, reminder] = murph.replies(run)
    assert reminder.endswith(f"> {REMIND}")


def test_a_reminder_comes_in_the_language_of_its_request(murph, model, monkeypatch):
    model.usual["Draft"] = draft("Gern!", "", "remind") | {"remind_when": "in 2 hours"}
    murph.cover(profile="yolo")
    run = murph.ask("Bitte erinnere mich in zwei Stunden daran, die Protokolle zu prüfen.")

    pass_hours(murph, monkeypatch, 3)

    assert murph.replies(run)[-1].startswith("Hier ist die Erinnerung")


def test_a_reminder_is_set_only_once_its_promise_is_approved(murph):
    murph.cover()
    run = murph.ask(REMIND)
    assert not Reminder.objects.exists()

    murph.decide(murph.review(run))
    murph.settle()

    assert Reminder.objects.get().at == run.message.sent_at + timedelta(hours=2)


def test_deleting_the_request_cancels_its_reminder(murph, monkeypatch):
    murph.cover(profile="grounded")
    run = murph.ask(REMIND)
    Message.objects.filter(pk=run.message_id).update(deleted=True)

    pass_hours(murph, monkeypatch, 3)

    assert len(murph.replies(run)) == 1


def test_an_unclear_time_is_asked_about_and_the_answer_sets_the_reminder(murph):
    murph.cover(profile="grounded")

    run = murph.ask("remind me tomorrow at 5 to check the build")
    assert (run.action.kind, Reminder.objects.count()) == ("ask", 0)
    assert "could be 05:00 or 17:00" in murph.replies(run)[0]

    murph.ask("tomorrow at 17:00", thread=run.thread.key, mention=False)
    assert Reminder.objects.get().at.minute == 0


@pytest.mark.parametrize(
    ("question", "when"),
    [
        ("can you remind me tomorrow at 9am to deploy?", "tomorrow at 9am"),
        ("Please remind me to call Sam on Friday at 14:00.", "on Friday at 14:00"),
        ("ping me in half an hour", "in half an hour"),
        ("remind me the day after tomorrow to deploy", "the day after tomorrow"),
        ("remind me tomorrow, at 3pm, to deploy", "tomorrow, at 3pm"),
        ("remind me 3 p.m. tomorrow to deploy", "3 pm tomorrow"),
        ("remind me on the 12th of March of the audit", "on the 12th of March"),
        ("remind me every Monday to deploy", "every Monday"),
        ("remind me 2 days before Friday", "2 days before Friday"),
        ("remind me, is the freeze on Friday?", ""),
        ("Remind me how to deploy on Friday?", ""),
        ("remind me, where are the logs kept today?", ""),
    ],
)
def test_a_request_for_a_reminder_is_told_from_a_question(question, when):
    assert asked_time(question) == when


def test_a_reminder_outlives_a_kill(host):
    def replies():
        thread = host.ok("GET", "/messages?channel=help&thread=1")["items"]
        return [message["text"] for message in thread if message["from_murph"]]

    host.up()
    host.cover(profile="grounded")
    host.ok(
        "POST",
        "/messages",
        {"id": "1", "channel": "help", "actor": "kim", "text": "Remind me in 10 seconds to stretch"},
    )
    eventually(replies)
    host.stop(9)
    host.up()

    eventually(lambda: len(replies()) > 1)
    assert [text.startswith("Here is the reminder") for text in replies()] == [False, True]
