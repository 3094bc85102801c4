"""A ticket's words answer only for that ticket, and only its state speaks for today."""

import pytest

from tests.fakes.anthropic import draft
from tests.fakes.github import AT
from tests.fakes.linear import comment
from tests.support.handbook import QUESTION

BLOCKED = "The current status of the vendor migration is blocked, we are waiting on legal."
DONE = "The status of issue ENG-7 is Done."


def test_a_number_is_not_answered_with_another_trackers_ticket(murph, github, linear):
    linear.add_issue("ENG-123", "Fix the login loop")
    murph.sync("linear")

    assert murph.ask("What is the status of issue #123?").gate == "other_ticket"


def test_a_follow_up_is_not_answered_with_another_ticket(murph, github):
    github.add_pull(481, "Retry failed uploads", state="closed", pull_request={"merged_at": AT})
    github.add_pull(482, "Retry failed webhooks")
    murph.sync("github")
    thread = murph.say("I opened #482 for this.", actor="teammate", mention=False)["id"]

    run = murph.ask("When was the pull request merged?", thread=thread)

    assert run.gate == "other_ticket" or "#481" not in run.action.text


def test_a_document_still_answers_a_question_that_mentions_a_ticket(murph, linear):
    linear.add_issue("ENG-123", "Fix the login loop")

    assert murph.ask(f"{QUESTION} It is for ENG-123.").outcome == "sent"


@pytest.mark.parametrize("where", [{"comments": [comment(BLOCKED)]}, {"description": BLOCKED}])
def test_what_someone_once_wrote_in_a_ticket_is_not_its_state(murph, linear, where):
    linear.add_issue("ENG-7", "Vendor migration", state="Done", **where)
    murph.sync("linear")

    run = murph.ask("What is the current status of the vendor migration?")

    assert (BLOCKED in run.action.text, run.gate) == (True, "stale_evidence")


@pytest.mark.parametrize(("said", "outcome"), [(BLOCKED, "queued"), (DONE, "sent")])
def test_a_model_must_cite_the_state_too(murph, linear, model, said, outcome):
    linear.add_issue("ENG-7", "Vendor migration", state="Done", comments=[comment(BLOCKED)])
    model.usual["Draft"] = draft(said, said)

    assert murph.ask("What is the current status of ENG-7?").outcome == outcome
