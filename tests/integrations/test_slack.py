import json

import pytest

from coverage.models import Run
from tests.fakes.slack import CHANNEL, WORKSPACE
from tests.support.handbook import QUESTION


@pytest.fixture(autouse=True)
def covered(murph, slack):
    murph.cover(CHANNEL, WORKSPACE, profile="yolo")


def test_a_mention_is_stored_before_it_is_acknowledged_and_answered_in_its_thread(murph, slack):
    event = slack.mention(murph.http, QUESTION)
    assert Run.objects.get().message.text == QUESTION

    murph.settle()

    [post] = slack.posts("45 days")
    assert post["thread_ts"] == event["ts"]
    assert "conversations.replies" not in slack.calls


def test_a_wrong_signature_is_refused(murph, slack):
    assert slack.deliver(murph.http, slack.write(QUESTION), secret="guess") == 401


def test_a_quoted_broadcast_notifies_nobody(murph, slack):
    murph.write("drill.md", "# Fire drill\n\nTo start the fire drill, write <!here> in the office channel.")
    murph.sync()

    slack.mention(murph.http, "How do I start the fire drill?")
    murph.settle()

    [post] = slack.posts("office channel")
    assert "<!here>" not in json.dumps(post)
    assert post["unfurl_links"] is False


@pytest.mark.parametrize("why", ["shared", "pending", "guest", "unknown"])
def test_internal_sources_are_not_read_where_outsiders_may_be(murph, slack, why):
    slack.flags = {"is_ext_shared": why == "shared", "is_pending_ext_shared": why == "pending"}
    slack.users["UGUEST"] = {"is_restricted": why == "guest"}
    slack.faults["conversations.info"] = ["missing_scope"] * (why == "unknown")

    slack.mention(murph.http, QUESTION)
    murph.settle()

    assert Run.objects.get().retrieved == []


def test_a_mention_deep_in_an_unseen_thread_reads_what_came_before(murph, slack):
    root = slack.write("Morning all.", user="UOTHER")["ts"]
    for text in ("The runners look fine.", "I was wondering about build logs."):
        slack.write(text, thread_ts=root)

    slack.mention(murph.http, "How long?", thread_ts=root)
    murph.settle()

    assert Run.objects.get().thread.messages.filter(from_murph=False).count() == 4
    assert Run.objects.get().retrieved[0]["document"] == "ci/logs.md"
