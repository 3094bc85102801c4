"""A text goes only where all that it was drawn from may go, as things stand when it is posted."""

from datetime import timedelta

import pytest
from django.utils import timezone

from coverage.delivery import delivery
from coverage.delivery.audience import Provenance
from coverage.evaluation.preview import preview
from coverage.models import Action, Post, Run
from coverage.policy import profiles
from review.queue import corrections
from tests.fakes.slack import CHANNEL, WORKSPACE
from tests.support.handbook import FACT, QUESTION


def limit(murph, **options):
    murph.configure(sources={"handbook": {"kind": "folder", "path": str(murph.folder), **options}})


@pytest.fixture
def in_slack(murph, slack):
    murph.cover(CHANNEL, WORKSPACE)
    slack.mention(murph.http, QUESTION)
    murph.settle()
    return Run.objects.get()


@pytest.mark.parametrize("narrowed", [{}, {"public": True, "channels": ["other"]}])
@pytest.mark.parametrize("edit", [{}, {"text": "They are kept for 45 or 46 days."}])
def test_no_approval_posts_a_draft_whose_source_was_narrowed(murph, narrowed, edit):
    limit(murph, public=True)
    murph.cover()
    run = murph.ask(QUESTION, external=True)
    limit(murph, **narrowed)

    for _ in range(2):
        assert "handbook, which this channel may no longer use" in murph.review(run)["stale"]
        murph.decide(murph.review(run), **edit)
        murph.settle()

    assert murph.replies(run) == []


def test_an_approval_asks_again_who_reads_the_channel(murph, slack, in_slack):
    slack.flags = {"is_ext_shared": True}

    murph.decide(murph.review(in_slack))
    murph.settle()

    assert not slack.posts("45 days") and "Outsiders" in Action.objects.get().reason


def test_an_amendment_keeps_the_limits_of_its_reply(murph, slack, in_slack):
    murph.decide(murph.review(in_slack))
    murph.settle()
    limit(murph, channels=["COTHER"])
    action = Action.objects.get()

    corrections.amend(action.pk, "Make that 3 days.", by="ann", seen_revision=action.revision)
    murph.settle()

    assert not slack.posts("3 days") and "can only be retracted" in delivery.failed_correction(action)


@pytest.mark.parametrize(("flags", "posted"), [({}, True), ({"is_ext_shared": True}, False)])
def test_a_late_note_asks_again_who_reads_the_channel(murph, slack, in_slack, flags, posted):
    note = delivery.post_note(in_slack.thread, "See ci/logs.md", provenance=Provenance((("handbook", "ci/logs.md"),)))
    Post.objects.filter(pk=note.pk).update(created_at=timezone.now() - timedelta(minutes=2))
    slack.flags = flags

    murph.settle()

    assert bool(slack.posts("See ci")) == posted


def test_a_card_holds_no_draft_from_a_source_that_its_channel_may_not_use(murph, slack):
    murph.configure(review_cards={WORKSPACE: "CREVIEW"})
    limit(murph, channels=[CHANNEL])
    murph.cover(CHANNEL, WORKSPACE)

    slack.mention(murph.http, QUESTION)
    murph.settle()

    assert slack.posts("waits for review") and not slack.posts("45 days")


def test_a_preview_knows_that_a_channel_has_outsiders(murph):
    murph.cover("shared")
    murph.ask("Hello?", channel="shared", external=True)

    assert FACT in preview(profiles.named("grounded"), QUESTION, channel="help").case.text
    assert FACT not in preview(profiles.named("grounded"), QUESTION, channel="shared").case.text
