"""What a saved answer holds, what it replaces, where it is used and when it goes stale."""

from datetime import timedelta

import pytest
from django.utils import timezone

from coverage.models import Action, Run
from review.learning import staleness
from review.models import Gap, SavedAnswer
from review.queue import corrections
from tests.fakes.slack import CHANNEL, WORKSPACE
from tests.support.handbook import FACT, QUESTION

LEAVE = (
    "You get 25 vacation days a year. Up to 5 unused days carry over. Requests go to your manager in the leave tool."
)
HOW_MANY, THIRTY = "How many vacation days do we get a year?", "You get 30 vacation days a year."
FORM = {"question": HOW_MANY, "text": THIRTY, "audience": "team", "expires_at_0": "2099-01-01", "expires_at_1": "09:00"}


@pytest.fixture(autouse=True)
def leave(murph):
    murph.write("people/leave.md", f"# Vacation\n\n{LEAVE}\n")
    murph.sync()
    murph.cover(), murph.cover("other")


def approve(murph, question, channel="help", **fields):
    run = murph.ask(question, channel=channel)
    assert murph.decide(murph.review(run), **fields).status_code == 200
    murph.settle()
    return Action.objects.get(run=run)


def draft(murph, question, **where):
    return murph.ask(question, **where).action.text


def change(ann, **fields):
    answer = SavedAnswer.objects.get()
    form = FORM | {"question": answer.question, "text": answer.text, "channel": answer.channel_id} | fields
    ann.post(f"/admin/review/savedanswer/{answer.pk}/change/", **form)


def at_once(murph, ann):
    approve(murph, HOW_MANY, text=THIRTY, remember=True)


def by_a_later_amendment(murph, ann):
    action = approve(murph, HOW_MANY, text="You get 28 vacation days a year.")
    corrections.amend(action.pk, THIRTY, by="ann", seen_revision=action.revision, remember=True)


def from_a_gap(murph, ann):
    murph.decide(murph.review(murph.ask(HOW_MANY)), "reject")
    murph.settle()
    ann.post(f"/admin/review/savedanswer/add/?gap={Gap.objects.get().pk}", **FORM)


@pytest.mark.parametrize("correct", [at_once, by_a_later_amendment, from_a_gap])
def test_a_correction_replaces_its_sentence_and_leaves_the_paragraph(murph, ann, correct):
    correct(murph, ann)
    murph.settle()

    assert THIRTY in draft(murph, HOW_MANY)
    other = murph.ask("Who takes requests in the leave tool?")
    assert "manager" in other.action.text and "25" not in other.action.text
    murph.decide(murph.review(other))
    murph.settle()
    assert "manager" in murph.replies(other)[0]


def test_a_reply_that_is_held_back_is_not_saved(murph):
    run = murph.ask(QUESTION)
    murph.write("ci/logs.md", "# Build logs\n\nBuild logs are kept for 7 days.\n")

    murph.decide(murph.review(run), remember=True)
    murph.settle()

    assert murph.replies(run) == [] and not SavedAnswer.objects.exists()


def test_an_answer_goes_stale_with_its_passage_until_someone_vouches_for_it(murph, ann):
    at_once(murph, ann)
    waiting = murph.ask(HOW_MANY)
    murph.write("people/leave.md", f"# Vacation\n\n{LEAVE.replace('25', '32')}\n")

    murph.decide(murph.review(waiting))
    assert "32 vacation" in draft(murph, HOW_MANY) and murph.replies(waiting) == []
    assert "Stale" in ann.get("/admin/review/savedanswer/")

    change(ann, still_true="on")
    assert THIRTY in draft(murph, HOW_MANY)


def test_an_answer_that_nobody_asks_for_is_found_stale_too(murph):
    approve(murph, QUESTION, remember=True)
    (murph.folder / "ci/logs.md").unlink()
    SavedAnswer.objects.update(checked_at=timezone.now() - timedelta(days=1))

    staleness.recheck_oldest()

    assert "is gone" in SavedAnswer.objects.get().stale


def test_an_answer_keeps_the_limits_of_its_source_until_someone_lifts_them(murph, ann):
    at_once(murph, ann)
    approve(murph, HOW_MANY, text=f"{THIRTY} Enjoy them!", remember=True)
    SavedAnswer.objects.last().delete()
    waiting = murph.ask(HOW_MANY, channel="other")
    murph.configure(sources={"handbook": murph.config["sources"]["handbook"] | {"channels": ["help"]}})

    assert THIRTY in draft(murph, HOW_MANY) and draft(murph, HOW_MANY, channel="other") == ""
    assert "may no longer use" in murph.review(waiting)["stale"]

    change(ann, drop_limits="on")
    assert THIRTY in draft(murph, HOW_MANY, channel="other")


def test_an_answer_stays_in_its_workspace_until_someone_widens_it(murph, slack, ann):
    approve(murph, QUESTION, text="Build logs are kept for 9 days.", remember=True)
    murph.cover(CHANNEL, WORKSPACE)

    def ask_in_slack():
        slack.mention(murph.http, QUESTION)
        murph.settle()
        return Run.objects.first().action.text

    assert FACT in ask_in_slack()
    change(ann, all_workspaces="on")
    assert "9 days" in ask_in_slack()
