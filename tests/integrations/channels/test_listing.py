"""A workspace's people and channels, listed while nobody waits."""

from datetime import timedelta

import pytest
from django.utils import timezone

from integrations.channels import listing, names
from integrations.channels.base import Audience
from integrations.errors import ServiceError
from integrations.models import Listing, SlackUser
from integrations.runtime import runtime
from tests.fakes import discord as fake_discord
from tests.fakes.slack import CHANNEL, WORKSPACE
from tests.support.chats import ASKER, TEAMMATE


def adapter(workspace=WORKSPACE):
    return runtime.current().platform(workspace)


@pytest.fixture
def crowd(slack):
    slack.users = {f"U{number}": {"real_name": f"Person {number}"} for number in range(60)}
    slack.people_a_page = 10
    return slack


@pytest.mark.parametrize("guest", [False, True])
def test_a_rate_limit_loses_no_page_and_no_question_lists_people(murph, crowd, guest):
    crowd.users["U59"]["is_restricted"] = guest
    crowd.faults["users.list"] = [None, 429] * 6

    with pytest.raises(ServiceError, match="still listing"):
        adapter().describe(WORKSPACE, CHANNEL)
    assert "users.list" not in crowd.calls
    murph.settle()

    assert adapter().describe(WORKSPACE, CHANNEL).audience == (Audience.EXTERNAL if guest else Audience.TEAM)
    assert (crowd.calls.count("users.list"), crowd.calls.count("users.info")) == (11, 0)
    assert names.person(WORKSPACE, "U59") == "Person 59"
    assert (names.workspace(WORKSPACE), names.channel(WORKSPACE, CHANNEL)) == ("Example (Slack)", "#help")


def test_a_small_channel_does_not_wait_for_a_large_workspaces_listing(crowd):
    crowd.absent = {f"U{number}" for number in range(25, 60)}

    assert adapter().describe(WORKSPACE, CHANNEL).audience == Audience.TEAM
    assert "users.list" not in crowd.calls


def test_after_a_long_stop_the_listing_starts_again(murph, crowd):
    Listing.objects.create(workspace=WORKSPACE, cursor="20", started_at=timezone.now() - timedelta(hours=2))

    murph.settle()

    assert SlackUser.objects.count() == 60


def test_a_listing_that_is_refused_says_why_and_is_tried_again_later(murph, crowd):
    crowd.faults["users.list"] = ["missing_scope"]
    listing.keep(WORKSPACE)
    murph.settle()
    with pytest.raises(ServiceError, match="missing_scope"):
        adapter().describe(WORKSPACE, CHANNEL)

    Listing.objects.update(failed_at=timezone.now() - timedelta(minutes=6))
    listing.keep(WORKSPACE)
    murph.settle()

    assert adapter().describe(WORKSPACE, CHANNEL).audience == Audience.TEAM


def test_a_change_of_role_during_the_listing_stands(murph, crowd):
    demoted = {"type": "user_change", "user": {"id": "U1", "is_restricted": True}}
    crowd.faults["users.list"] = [lambda: crowd.deliver(murph.http, demoted)]

    listing.keep(WORKSPACE)
    murph.settle()

    assert adapter().describe(WORKSPACE, CHANNEL).audience == Audience.EXTERNAL


def test_discords_channels_are_named_once_it_connects(murph, in_discord):
    murph.settle()

    assert names.channel(in_discord.workspace, fake_discord.FORUM) == "#forum"


@pytest.mark.parametrize(
    ("user", "private", "member", "may"),
    [
        ({}, False, False, True),
        ({}, True, False, False),
        ({}, True, True, True),
        ({"is_restricted": True}, False, False, False),
        ({"team_id": "T9"}, False, False, False),
        ({"deleted": True}, False, True, False),
    ],
)
def test_who_may_read_a_slack_channel(slack, user, private, member, may):
    slack.users["U1"], slack.flags = user, {"is_private": private}
    slack.absent = set() if member else {"U1"}

    assert adapter().may_read(WORKSPACE, CHANNEL, "U1") is may


def test_who_may_read_a_discord_channel(discord):
    guild, channel, role, view = fake_discord.WORKSPACE, fake_discord.CHANNEL, fake_discord.OTHER_ROLE, "1024"
    discord.members |= {TEAMMATE: [role], "504": None}
    discord.add_channel("300", fake_discord.PRIVATE_THREAD, parent_id=channel, joined=[ASKER])

    def readers(key):
        return [each for each in (ASKER, TEAMMATE, "504") if adapter(guild).may_read(guild, key, each)]

    assert (readers(channel), readers("300")) == ([ASKER, TEAMMATE], [ASKER])
    discord.channels[channel]["permission_overwrites"] = [
        {"id": fake_discord.GUILD, "allow": "0", "deny": view},
        {"id": role, "allow": view, "deny": "0"},
    ]
    assert (readers(channel), readers("300")) == ([TEAMMATE], [])
