from datetime import timedelta

import pytest
from django.utils import timezone

from coverage import tasks
from coverage.connections import catch_up
from coverage.models import Alert, Post, Run
from integrations.models import FailedJob, OutboxEvent
from tests.fakes.slack import CHANNEL, WORKSPACE
from tests.support import terminal
from tests.support.handbook import QUESTION


@pytest.fixture
def asked(murph, slack):
    murph.cover(CHANNEL, WORKSPACE, profile="grounded")
    return slack.mention(murph.http, QUESTION)


@pytest.mark.parametrize("fault", ["lose", "drop", 429, "internal_error"])
def test_a_failed_post_ends_as_one_reply(murph, slack, asked, fault):
    slack.faults["chat.postMessage"] = [fault]

    murph.settle()

    assert Run.objects.get().outcome == "sent"
    assert len(slack.posts("45 days")) == 1


def test_a_post_that_cannot_be_confirmed_goes_to_a_person_and_is_not_repeated(murph, slack, asked):
    slack.faults["chat.postMessage"] = ["lose"]
    slack.faults["conversations.replies"] = ["drop"] * 4
    murph.settle()
    run = Run.objects.get()
    assert (run.outcome, run.gate) == ("queued", "unsure_post")

    murph.decide(murph.review(run))
    murph.settle()

    assert len(slack.posts("45 days")) == 1
    assert Run.objects.get().action.state == "sent"


def test_a_refused_post_fails_with_slacks_reason(murph, slack, asked):
    slack.faults["chat.postMessage"] = ["not_in_channel"]

    murph.settle()

    assert Run.objects.get().outcome == "failed"
    assert "not_in_channel" in Run.objects.get().reason


def test_a_worker_that_froze_mid_post_deletes_its_copy(murph, slack, asked):
    def another_worker_takes_over():
        in_transit = slack.messages.pop()
        for _ in range(2):
            Post.objects.update(due_at=timezone.now())
            murph.work(Post)
        slack.messages.append(in_transit)

    slack.faults["chat.postMessage"] = [another_worker_takes_over]

    murph.settle()

    [standing] = slack.posts("45 days")
    assert standing["ts"] == Post.objects.get(action__isnull=False).key
    assert slack.calls.count("chat.postMessage") == 2


def test_an_approved_reply_to_a_deleted_question_is_retired(murph, slack):
    murph.cover(CHANNEL, WORKSPACE)
    slack.mention(murph.http, QUESTION)
    murph.settle()
    item = murph.review(Run.objects.get())
    slack.messages.clear()

    murph.decide(item)
    murph.settle()

    assert slack.posts("45 days") == []
    assert Run.objects.get().action.state == "retired"


@pytest.mark.parametrize(("age", "outcome"), [(timedelta(), "sent"), (timedelta(hours=1), "failed")])
def test_waiting_out_a_rate_limit_uses_up_no_tries_for_a_while(murph, slack, asked, age, outcome):
    murph.work(Run)
    Post.objects.update(created_at=timezone.now() - age)
    slack.faults["chat.postMessage"] = [429] * 8

    murph.settle()

    assert Run.objects.get().outcome == outcome


def try_once_more(murph):
    Post.objects.exclude(due_at=None).update(due_at=timezone.now())
    murph.work(Post)


@pytest.fixture
def in_transit(murph, slack, asked):
    """Slack has the reply, and has neither answered nor shown it yet."""
    slack.faults["chat.postMessage"] = ["lose"]
    murph.work(Run)
    murph.work(Post)
    return slack.messages.pop()


def test_a_post_that_slack_is_slow_to_take_is_not_made_twice(murph, slack, in_transit):
    try_once_more(murph)
    assert slack.calls.count("chat.postMessage") == 1

    slack.messages.append(in_transit)
    murph.settle()

    assert slack.posts("45 days") == [in_transit]
    assert Run.objects.get().outcome == "sent"


def test_a_copy_that_lands_later_still_is_deleted(murph, slack, in_transit, monkeypatch):
    murph.settle()
    slack.messages.append(in_transit)
    assert len(slack.posts("45 days")) == 2
    monkeypatch.setattr(catch_up, "INTERVAL", timedelta(0))

    tasks.watch_connections()
    murph.settle()

    assert [post["ts"] for post in slack.posts("45 days")] == [Run.objects.get().action.post.key]


def test_delivery_starts_no_run_but_a_question_that_it_finds_gets_one(murph, slack):
    murph.cover(CHANNEL, WORKSPACE)
    asked = slack.mention(murph.http, QUESTION)
    murph.settle()
    murph.decide(murph.review(Run.objects.get()))
    unheard = slack.write(f"<@UMURPH> {QUESTION}", user="UOTHER", thread_ts=asked["ts"])

    murph.work(Post)
    assert Run.objects.count() == 1

    murph.settle()
    assert Run.objects.get(message__key=unheard["ts"]).outcome == "queued"


@pytest.mark.parametrize("faults", [["not_in_channel"], ["drop"] * 5], ids=["refused", "unsure"])
def test_a_message_to_the_urgent_contact_that_fails_is_reported_and_can_be_retried(murph, in_slack, faults):
    in_slack.link("503", "operator")
    in_slack.cover(urgent_contact="UCALM")
    in_slack.say("Production is down, we have an outage. What do I do?")
    murph.work(Run)
    murph.work(OutboxEvent)
    Post.objects.exclude(thread__channel__key="@UCALM").delete()
    in_slack.fake.faults["chat.postMessage"] = list(faults)
    murph.settle()
    assert "@UCALM" in FailedJob.objects.get().what and not in_slack.posts_to("UCALM")
    assert "Failed jobs" in Alert.objects.get().text

    terminal.ok("failed", "retry")
    murph.settle()

    assert len(in_slack.posts_to("UCALM")) == 1
