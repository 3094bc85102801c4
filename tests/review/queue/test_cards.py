from copy import deepcopy
from datetime import timedelta

import pytest
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import User
from django.utils import timezone

from coverage.models import Post, Run, Session
from integrations.models import OutboxEvent
from review.models import Decision
from review.queue import desk
from tests.support.chats import ASKER, REVIEWER, TEAMMATE
from tests.support.handbook import QUESTION


@pytest.fixture
def reviews(murph, platform):
    """The reviewers' channel."""
    channel = platform.add_reviewers_channel()
    murph.configure(review_cards={platform.workspace: channel})
    platform.link(REVIEWER, "reply reviewer")
    platform.cover()
    return channel


def test_a_reviewer_approves_from_the_card_once(murph, platform, reviews):
    run = platform.ask(QUESTION)
    [card] = deepcopy(platform.posts_at(reviews))
    assert QUESTION in platform.text(card)
    assert "45 days" in platform.text(card)

    assert "approved" in platform.click(card, "Approve", REVIEWER)
    assert "no longer waiting" in platform.click(card, "Reject", REVIEWER)
    murph.settle()

    assert sum("45 days" in text for text in platform.said(run.thread.key)) == 1
    assert Decision.objects.get().by == "user503"
    [closed] = platform.posts_at(reviews)
    assert "Approved by user503" in platform.text(closed)
    assert platform.labels(closed) == []


def test_a_reviewer_edits_in_a_form_and_hears_what_is_wrong_with_the_text(murph, platform, reviews):
    run = platform.ask(QUESTION)
    [card] = platform.posts_at(reviews)

    assert "credential" in platform.fill_in(card, "Edit", "Use xoxb-1234567890-abcdefghij", REVIEWER)
    platform.fill_in(card, "Edit", "Six weeks or so.", REVIEWER)
    murph.settle()

    assert "Six weeks or so." in platform.said(run.thread.key)[-1]


def test_only_a_linked_reviewer_can_press_a_button(murph, platform, reviews):
    platform.link(TEAMMATE, "operator")
    platform.ask(QUESTION)
    [card] = platform.posts_at(reviews)

    for label in platform.labels(card):
        assert "not linked" in platform.click(card, label, ASKER)
        assert "may not" in platform.click(card, label, TEAMMATE)

    assert Run.objects.get().action.state == "queued"


def test_a_company_account_acts_in_chat_only_after_a_recent_sign_in(platform, reviews):
    SocialAccount.objects.create(user=User.objects.get(), provider="https://id.example.com", uid="1")
    platform.ask(QUESTION)
    [card] = platform.posts_at(reviews)

    User.objects.update(last_login=timezone.now() - timedelta(days=8))
    assert "Sign in" in platform.click(card, "Approve", REVIEWER)
    User.objects.update(last_login=timezone.now() - timedelta(days=6))
    assert "approved" in platform.click(card, "Approve", REVIEWER)


def test_a_card_waits_while_someone_else_has_its_draft_open(platform, reviews):
    action = platform.ask(QUESTION).action
    [card] = platform.posts_at(reviews)

    desk.hold(action.pk, by="ann")
    for label in platform.labels(card):
        assert "ann has this draft open" in platform.click(card, label, REVIEWER)
    assert not Decision.objects.exists()

    desk.let_go(by="ann", but=0)
    assert "approved" in platform.click(card, "Approve", REVIEWER)


def test_a_card_cannot_approve_a_thread_that_it_did_not_show(murph, platform, reviews):
    run = platform.ask(QUESTION)
    [old] = deepcopy(platform.posts_at(reviews))
    platform.say("Ninety, since last week.", actor=TEAMMATE, thread=run.thread.key, mention=False)

    assert "changed since you looked" in platform.click(old, "Approve", REVIEWER)
    murph.settle()

    [card] = platform.posts_at(reviews)
    assert "Ninety, since last week." in platform.text(card)
    assert "may no longer fit" in platform.text(card)
    assert "rejected" in platform.click(card, "Reject", REVIEWER)


def test_a_card_follows_a_redraft(murph, platform, reviews):
    action = platform.ask(QUESTION).action
    murph.write("ci/logs.md", "# Build logs\n\nBuild logs are kept for 7 days.\n")

    desk.place(action.pk, desk.Order.REDRAFT, by="ann", seen_version=action.version)
    murph.settle()

    [card] = platform.posts_at(reviews)
    assert "7 days" in platform.text(card)


def test_a_card_for_a_wider_audience_carries_only_a_link(murph, platform, reviews):
    platform.make_private()

    run = platform.ask(QUESTION)
    murph.decide(murph.review(run), "reject")
    [card] = deepcopy(platform.posts_at(reviews))
    murph.settle()

    for shown in (card, *platform.posts_at(reviews)):
        assert f"/admin/review/queuedreply/{run.action.pk}/" in platform.text(shown)
        assert not any(secret in str(shown) for secret in ("build logs", "45 days", "#help"))
        assert platform.labels(shown) == []


def test_a_card_that_waited_is_not_posted_once_outsiders_can_read_its_channel(murph, in_slack):
    murph.configure(review_cards={in_slack.workspace: in_slack.channel})
    in_slack.cover()
    in_slack.say(QUESTION)
    murph.work(Run)
    murph.work(OutboxEvent)
    assert "45 days" in Post.objects.get(once__startswith="card:").note

    in_slack.admit_outsiders()
    murph.settle()

    assert in_slack.posts_at(in_slack.channel) == []


def test_a_card_shows_each_message_that_its_draft_answers(platform, reviews):
    platform.ask("Asking for the release.", thread=platform.say(QUESTION), mention=False)

    [card] = platform.posts_at(reviews)
    assert QUESTION in platform.text(card)
    assert "Asking for the release." in platform.text(card)


def test_direct_cards_go_to_the_sessions_own_reviewers(murph, platform):
    murph.configure(review_cards={platform.workspace: "direct"})
    platform.make_private()
    platform.link(TEAMMATE, "reply reviewer")
    named = [platform.link(REVIEWER, "reply reviewer"), platform.link(ASKER, "auditor")]
    Session.objects.get(pk=platform.cover()).reviewers.set(named)

    platform.ask(QUESTION)

    assert platform.posts_to(TEAMMATE) == platform.posts_to(ASKER) == []
    [card] = platform.posts_to(REVIEWER)
    assert "45 days" in platform.text(card)
    assert "approved" in platform.click(card, "Approve", REVIEWER)
