from datetime import timedelta

import pytest
from django.utils import timezone

from coverage.models import Post, Run
from tests.fakes.slack import CHANNEL, WORKSPACE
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
