import pytest

from coverage.models import Post, Run
from coverage.sessions import sessions
from tests.support.handbook import FACT, QUESTION


def test_supported_answer_is_sent_with_its_citation(murph):
    murph.cover(profile="grounded")

    run = murph.ask(QUESTION)

    shown = murph.ok("GET", f"/runs/{run.pk}")
    assert shown["outcome"] == "sent"
    assert shown["retrieved"][0] == {"source": "handbook", "document": "ci/logs.md"}
    assert shown["action"]["citations"][0]["document"] == "ci/logs.md"
    kinds = [event["kind"] for event in shown["events"]]
    steps = ["started", "retrieved", "drafted", "grounded", "decided", "sent"]
    assert [kind for kind in kinds if kind in steps] == steps
    [reply] = murph.replies(run)
    assert FACT in reply


@pytest.mark.parametrize(
    ("options", "question", "outcome", "gate"),
    [
        ({}, QUESTION, "queued", "manual_review"),
        ({"mode": "auto_send_low_risk"}, QUESTION, "queued", "manual_review"),
        ({"profile": "yolo", "mode": "dry_run"}, QUESTION, "abstained", "dry_run"),
        ({"profile": "yolo"}, "Which typeface is the logo set in?", "abstained", "no_answer"),
        ({"profile": "grounded"}, "What do staff designers earn?", "abstained", "blocked_topic"),
        ({"profile": "grounded"}, "Is the whole site down for customers?", "queued", "queued_topic"),
        ({"profile": "yolo"}, "How long are build logs currently kept?", "queued", "stale_evidence"),
    ],
)
def test_each_unsent_question_records_its_gate(murph, options, question, outcome, gate):
    murph.cover(**options)

    run = murph.ask(question)

    assert (run.outcome, run.gate) == (outcome, gate)
    assert FACT not in "".join(murph.replies(run))


def test_overlapping_sessions_apply_the_stricter_policy(murph):
    murph.cover(profile="default")
    murph.cover(profile="yolo")

    assert murph.ask(QUESTION).outcome == "queued"


def test_only_mentions_and_the_askers_follow_ups_start_runs(murph):
    assert murph.say(QUESTION)["reason"] == "No session covers this channel."
    murph.cover(profile="yolo")
    assert murph.say(QUESTION, mention=False)["run"] is None
    thread = murph.ask(QUESTION).thread.key

    assert "level 2" in murph.ask("Where do visitors park?", thread=thread, mention=False).action.text
    assert murph.say("Good to know.", thread=thread, actor="teammate", mention=False)["run"] is None


def test_a_message_delivered_twice_is_one_run(murph):
    murph.cover()
    first = murph.say(QUESTION)

    assert murph.say(QUESTION, id=first["id"])["run"] == first["run"]
    assert Run.objects.count() == 1


def test_a_quick_second_message_gets_one_reply_for_both(murph):
    murph.cover(profile="yolo")
    first = murph.say("A question about build logs.")

    second = murph.ask("How long are they kept?", thread=first["id"], mention=False)

    assert Run.objects.get(pk=first["run"]).gate == "superseded"
    [reply] = murph.replies(second)
    assert FACT in reply


def test_outsiders_get_only_public_sources(murph):
    murph.cover(profile="yolo")
    assert murph.ask(QUESTION, external=True).retrieved == []
    assert murph.ask(QUESTION).retrieved == []

    murph.configure(sources={"handbook": murph.config["sources"]["handbook"] | {"public": True}})

    assert murph.ask(QUESTION).outcome == "sent"


@pytest.mark.parametrize("gate", ["session", "paused", "thread", "audience", "manual_review"])
def test_a_send_is_checked_again_before_it_is_posted(murph, gate):
    session = murph.cover(profile="grounded")
    asked = murph.say(QUESTION)
    murph.work(Run)
    assert Post.objects.count() == 1

    {
        "session": lambda: murph.ok("POST", f"/sessions/{session}/stop"),
        "paused": lambda: sessions.pause(by="tests"),
        "thread": lambda: murph.say("It is a week.", thread=asked["id"], actor="teammate", mention=False),
        "audience": lambda: murph.say("Hello", actor="guest", mention=False, external=True),
        "manual_review": murph.cover,
    }[gate]()
    murph.settle()

    run = Run.objects.get(pk=asked["run"])
    assert run.gate == gate
    assert FACT not in "".join(murph.replies(run))


def test_pause_stops_new_runs_until_resumed(murph):
    murph.cover()
    sessions.pause(by="tests")
    assert murph.say(QUESTION)["reason"] == "Murph is paused."
    sessions.resume(by="tests")
    assert murph.say(QUESTION)["run"]
