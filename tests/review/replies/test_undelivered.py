"""A decision that did not reach its channel is shown as that, and not as done."""

import pytest

from coverage.models import Action, Run
from coverage.sessions import sessions
from review.models import SavedAnswer
from review.queue import corrections
from review.replies import undelivered
from tests.fakes.slack import CHANNEL, WORKSPACE
from tests.support.handbook import FACT, QUESTION

DESK = "/admin/review/queuedreply/"


@pytest.fixture
def sent(murph, slack):
    murph.cover(CHANNEL, WORKSPACE)
    slack.mention(murph.http, QUESTION)
    murph.settle()
    murph.decide(murph.review(Run.objects.get()))
    murph.settle()
    return Action.objects.get()


def test_a_refused_amendment_is_rolled_back_and_offered_again(murph, slack, sent, ann):
    slack.faults["chat.update"].append("cant_update_message")
    corrections.amend(sent.pk, "Make that 3 days.", by="ann", seen_revision=sent.revision, remember=True)
    murph.settle()

    action = Action.objects.get()
    assert (action.text, action.citations) == (sent.text, sent.citations) and not SavedAnswer.objects.exists()
    assert "The amendment did not go through" in ann.get(DESK)
    ann.get(ann.page.find("a", string="Try again")["href"])
    assert ann.shown("textarea") == ["Make that 3 days."]

    ann.post(ann.url, revision=action.revision, text="Make that 3 days.", remember="on")
    murph.settle()
    assert slack.posts("3 days") and SavedAnswer.objects.exists() and not undelivered.newest()


def test_a_refused_retraction_can_be_closed(murph, slack, sent, ann):
    slack.faults["chat.delete"].append("cant_delete_message")
    corrections.retract(sent.pk, by="ann", seen_revision=sent.revision)
    murph.settle()

    assert Action.objects.get().state == "sent" and "The retraction did not go through" in ann.get(DESK)
    assert "Needs you" not in ann.post(f"{DESK}{sent.pk}/close/", back=DESK)


def test_an_approval_that_bounced_is_shown_until_the_draft_is_decided(murph, ann):
    murph.cover()
    run = murph.ask(QUESTION)
    murph.decide(murph.review(run))
    (murph.folder / "ci/logs.md").unlink()
    murph.settle()

    assert [str(each)[:38] for each in undelivered.newest()] == ["The approved reply did not go through."]
    murph.decide(murph.review(run), "retire")
    assert not undelivered.newest()


def test_an_approval_that_a_pause_holds_is_shown_until_it_goes_out(murph, ann):
    murph.cover()
    run = murph.ask(QUESTION)
    sessions.pause(by="ann")
    murph.decide(murph.review(run))
    murph.settle(skip_seconds=0)

    assert "has not gone out yet. Murph is paused" in ann.get(DESK)
    sessions.resume(by="ann")
    murph.settle()
    assert FACT in murph.replies(run)[0] and not undelivered.newest()


def test_a_conflict_on_amend_shows_both_texts(murph, sent, ann):
    corrections.amend(sent.pk, "Make that 3 days.", by="bob", seen_revision=sent.revision)

    ann.post(f"{DESK}{sent.pk}/correct/", revision=sent.revision, text="Make that 5 days.")

    assert "Make that 3 days." in ann.shown("#current")[0] and ann.shown("textarea") == ["Make that 5 days."]
