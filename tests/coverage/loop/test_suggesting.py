import pytest

from coverage.models import Profile, Run
from integrations.models import OutboxEvent
from tests.support.handbook import QUESTION


@pytest.fixture
def unsure(murph):
    """No draft is sure enough to be sent."""
    Profile.objects.filter(name="grounded").update(confidence_floor=1)
    source = {"kind": "folder", "path": str(murph.folder), "url": "https://docs.example.com/"}
    murph.configure(sources={"handbook": source})
    murph.sync()


def suggested(murph, run):
    return [each["document"] for each in murph.ok("GET", f"/runs/{run.pk}")["suggested"]]


def test_the_note_for_an_unsure_draft_links_nearby_sections_and_claims_nothing(murph, chat, unsure):
    chat.cover(profile="grounded")

    run = chat.ask(QUESTION)

    [note] = chat.said(run.thread.key)
    assert run.gate == "low_confidence" and suggested(murph, run)[0] == "ci/logs.md"
    assert "may help" in note and "https://docs.example.com/ci/logs" in note and "45 days" not in note


def test_a_page_whose_example_looks_like_a_credential_is_linked_and_not_quoted(murph, unsure):
    murph.write("broker.md", "# Broker\n\nThe broker's URL has the form amqp://guest:guest@localhost:5672.\n")
    murph.sync()
    murph.cover(profile="grounded")

    run = murph.ask("What form does the broker's URL have?")

    assert run.gate == "grounding" and suggested(murph, run)[0] == "broker.md"


def test_there_are_none_under_manual_review(murph, unsure):
    murph.cover(profile="grounded", mode="manual_review")

    run = murph.ask(QUESTION)

    assert suggested(murph, run) == [] and "logs" not in run.thread.messages.get(from_murph=True).text


def test_a_section_on_a_blocked_topic_is_not_linked(murph, unsure):
    murph.write("ci/retention.md", "# Build log retention\n\nBuild logs of Project Falcon are kept in cold storage.\n")
    murph.sync()
    murph.cover(profile="grounded")
    assert "ci/retention.md" in suggested(murph, murph.ask(QUESTION))

    Profile.objects.update(blocked_topics=["Project Falcon"])

    assert "ci/retention.md" not in (linked := suggested(murph, murph.ask(QUESTION))) and "ci/logs.md" in linked


def test_if_outsiders_join_before_the_note_is_out_it_goes_without_its_links(murph, chat, unsure):
    chat.cover(profile="grounded")
    key = chat.say(QUESTION)
    murph.work(Run)
    murph.work(OutboxEvent)
    assert suggested(murph, run := Run.objects.get())

    chat.admit_outsiders()
    murph.settle()

    [note] = chat.said(key)
    assert "A person will look" in note and "may help" not in note and "logs" not in note
    assert suggested(murph, run) == []
