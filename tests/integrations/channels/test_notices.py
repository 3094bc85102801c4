"""A private notice must be somewhere that its reader will see."""

import time

import pytest

from coverage.delivery import delivery
from coverage.models import Message
from tests.support.chats import ASKER, TEAMMATE


def notify(chat, key):
    """Where the notice shows: its channel and its thread."""
    delivery.post_note(Message.objects.get(key=key).thread, "For you.", private_to=ASKER)
    chat.murph.settle()
    [notice] = chat.fake.posts("For you.")
    assert notice.get("only_for") == ASKER or notice["channel"] == f"D{ASKER}"
    return notice["channel"], notice.get("thread_ts")


@pytest.mark.parametrize("answered", [False, True])
def test_someone_who_wrote_at_the_top_level_is_told_there(in_slack, answered):
    key = in_slack.say("Hello.")
    if answered:
        in_slack.say("Morning.", actor=TEAMMATE, thread=key, mention=False)

    assert notify(in_slack, key) == (in_slack.channel, None)


def test_someone_who_wrote_in_a_thread_is_told_there(in_slack):
    thread = in_slack.say("Morning.", actor=TEAMMATE)

    assert notify(in_slack, in_slack.say("Hello.", thread=thread)) == (in_slack.channel, thread)


def test_a_thread_that_cannot_be_read_does_not_hold_the_notice_back(in_slack):
    in_slack.fake.faults["conversations.replies"] = [429]

    assert notify(in_slack, in_slack.say("Hello.")) == (in_slack.channel, None)


def test_someone_who_has_left_the_channel_gets_a_direct_message(in_slack):
    in_slack.fake.absent.add(ASKER)

    assert notify(in_slack, in_slack.say("Hello.")) == (f"D{ASKER}", None)


@pytest.mark.parametrize(("fault", "channel"), [(None, f"D{ASKER}"), ("lose", f"D{ASKER}"), ("cannot_dm_bot", "C1")])
def test_a_late_notice_is_one_direct_message_where_it_can_be(in_slack, fault, channel):
    event = in_slack.write("Hello.")
    event["ts"] = f"{time.time() - 3600:.6f}"
    in_slack.deliver(event)
    in_slack.fail_post(fault)

    assert notify(in_slack, event["ts"]) == (channel, None)
