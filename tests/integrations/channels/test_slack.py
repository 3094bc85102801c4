import html
from zoneinfo import ZoneInfo

import pytest

from coverage.delivery import delivery
from coverage.models import Channel, Connection, Message, Run
from integrations.channels import listing
from tests.fakes.slack import BOT, CHANNEL, WORKSPACE, FakeSlack
from tests.support.chats import ASKER, listening
from tests.support.handbook import QUESTION
from tests.support.servers import eventually

SECOND = {"SLACK_BOT_TOKEN_OTHER": "xoxb-other", "SLACK_SIGNING_SECRET_OTHER": "other"}


@pytest.mark.parametrize("kinds", [("app_mention", "message"), ("message", "app_mention")])
def test_a_mention_is_stored_once_before_it_is_acknowledged(murph, slack, kinds):
    murph.cover(CHANNEL, WORKSPACE)
    event = slack.write(f"<@{BOT}> {QUESTION}")

    for kind in kinds:
        assert slack.deliver(murph.http, event | {"type": kind}) == 200
        assert (Run.objects.get().message.text, Run.objects.get().outcome) == (QUESTION, "")


@pytest.mark.parametrize(
    ("subtype", "runs"),
    [("file_share", 1), ("thread_broadcast", 1), ("me_message", 1), ("not_yet_invented", 1), ("channel_topic", 0)],
)
def test_whatever_a_person_says_counts(murph, slack, subtype, runs):
    murph.cover(CHANNEL, WORKSPACE)

    slack.deliver(murph.http, slack.write(f"<@{BOT}> {QUESTION}", subtype=subtype))

    assert Run.objects.count() == runs


def test_an_edit_is_taken_when_only_the_earlier_version_has_the_timestamp(in_slack):
    key = in_slack.say(QUESTION)
    versions = {"message": {"user": ASKER, "text": "Never mind."}, "previous_message": in_slack.find(key)}

    in_slack.deliver({"type": "message", "subtype": "message_changed", "channel": CHANNEL, **versions})

    assert Message.objects.get().text == "Never mind."


def test_a_reply_too_long_for_one_message_is_posted_amended_and_retracted_in_parts(murph, in_slack):
    def steps(word):
        return "\n".join(f"{word} {number}: a && b <c>" for number in range(450))

    def said():
        murph.settle()
        return "\n".join(html.unescape(each["blocks"][0]["text"]["text"]) for each in in_slack.fake.posts())

    in_slack.cover()
    run = in_slack.ask(QUESTION)
    for note in in_slack.fake.posts():
        in_slack.fake.messages.remove(note)
    in_slack.fake.faults["chat.postMessage"] = [None, "lose"]
    murph.decide(murph.review(run), text=steps("old"))
    assert said() == steps("old")

    for text in (steps("new"), "Short.", steps("last")):
        delivery.amend(Run.objects.get().action.post, text)
        assert said() == text

    delivery.retract(Run.objects.get().action.post)
    assert said() == ""


def test_a_wrong_signature_is_refused(murph, slack):
    assert slack.deliver(murph.http, slack.write(QUESTION), secret="guess") == 401


def test_a_sent_reply_costs_one_call_once_the_audience_is_known(in_slack):
    in_slack.cover(profile="grounded")
    in_slack.ask(QUESTION)
    in_slack.fake.calls.clear()

    in_slack.ask(QUESTION)

    assert in_slack.fake.calls == ["chat.postMessage"]


@pytest.mark.parametrize("why", ["shared", "pending", "guest", "single-channel guest", "unknown"])
def test_internal_sources_are_not_read_where_outsiders_may_be(in_slack, why):
    slack = in_slack.fake
    slack.flags = {"is_ext_shared": why == "shared", "is_pending_ext_shared": why == "pending"}
    slack.users["UGUEST"] = {"is_restricted": why == "guest", "is_ultra_restricted": why == "single-channel guest"}
    slack.faults["conversations.info"] = ["missing_scope"] * 20 if why == "unknown" else []
    in_slack.cover(profile="yolo")

    assert in_slack.ask(QUESTION).retrieved == []


def test_a_private_channel_is_internal(in_slack):
    in_slack.make_private()
    in_slack.cover(profile="grounded")

    assert in_slack.ask(QUESTION).outcome == "sent"
    assert Channel.objects.get().audience == "private"


def test_a_workspaces_people_are_listed_once_for_all_its_channels(murph, slack):
    slack.users = {f"U{number}": {} for number in [*range(30), "ASKER"]}
    listing.keep(WORKSPACE)
    murph.settle()

    for channel in ("C1", "C2", "C3"):
        murph.cover(channel, WORKSPACE, profile="grounded")
        slack.mention(murph.http, QUESTION, channel=channel)
        murph.settle()

    assert len(slack.posts("45 days")) == 3
    assert [call for call in slack.calls if call.startswith("users.")] == ["users.list"]


@pytest.mark.parametrize("how", ["joins", "is demoted"])
def test_a_new_guest_is_noticed_at_once(in_slack, how):
    in_slack.fake.users = {"UOLD": {}}
    in_slack.cover(profile="grounded")
    assert in_slack.ask(QUESTION).outcome == "sent"

    if how == "joins":
        in_slack.fake.users["UNEW"] = {"is_restricted": True}
        in_slack.deliver({"type": "member_joined_channel", "channel": CHANNEL, "user": "UNEW"})
    else:
        in_slack.deliver({"type": "user_change", "user": {"id": "UOLD", "is_restricted": True}})

    assert in_slack.ask(QUESTION).retrieved == []


def test_the_holding_note_uses_the_askers_time_zone(in_slack):
    in_slack.fake.users[ASKER] = {"tz": "Asia/Tokyo"}
    in_slack.cover()

    run = in_slack.ask(QUESTION)

    assert f"{run.session.ends_at.astimezone(ZoneInfo('Asia/Tokyo')):%H:%M} JST" in in_slack.said(run.thread.key)[0]


def test_two_workspaces_are_served_and_one_dead_token_leaves_the_other_alone(murph, slack):
    murph.secrets |= SECOND
    murph.configure(slack=slack.config["slack"] | {"workspaces": ["other"]})
    murph.cover(CHANNEL, "slack:T2", profile="grounded")
    slack.revoked.add("xoxb-dummy")

    with listening():
        eventually(lambda: Connection.objects.count() == 2)
        assert {row.name: row.healthy for row in Connection.objects.all()} == {"slack": False, "slack/other": True}
        assert slack.deliver(murph.http, slack.write(f"<@{BOT}> {QUESTION}"), secret="other", team_id="T2") == 200
        murph.settle()

    assert [post["token"] for post in slack.posts("45 days")] == ["xoxb-other"]


@pytest.mark.slow
def test_a_new_socket_catches_up_and_acknowledges_after_storing(murph):
    with FakeSlack("socket") as slack:
        murph.connect(slack)
        with listening():
            eventually(lambda: slack.sockets and Connection.objects.exists())
            murph.cover(CHANNEL, WORKSPACE, profile="grounded")
            envelope = slack.push(slack.write(f"<@{BOT}> {QUESTION}"))
            eventually(lambda: envelope in slack.acks)
            assert Message.objects.count() == 1

            slack.write(f"<@{BOT}> Where do visitors park?")
            slack.run(slack.socket.send_json({"type": "disconnect", "reason": "refresh_requested"}))
            eventually(lambda: murph.settle() or slack.posts("level 2"))

        assert len(slack.posts()) == 2


@pytest.mark.parametrize("filler", ["日本語", "<https://example.com/日本語> & ", "\N{PARTY POPPER}"])
def test_a_long_correction_fits_the_limit_of_an_edit(murph, slack, filler):
    post = delivery.post_note(delivery.top_level(WORKSPACE, CHANNEL), "First.")
    delivery.amend(post, f"{filler * 900} Last.")

    murph.settle()

    [edited] = slack.posts("Last.")
    assert edited["text"].count("<") == edited["text"].count(">")
