import json
from urllib.parse import parse_qs, urlsplit

import pytest

from integrations.channels import checkup
from integrations.errors import MurphError
from integrations.runtime import runtime
from tests.fakes import discord as fake_discord
from tests.fakes import specs
from tests.fakes.slack import SCOPES, WORKSPACE, FakeSlack


def diagnose(name, wanted=None):
    return checkup.diagnose(name, runtime.current().config, runtime.current().credentials, wanted)


def link(name):
    url = checkup.setup_link(name, runtime.current().config, runtime.current().credentials)
    return {key: values[0] for key, values in parse_qs(urlsplit(url).query).items()}


def test_slacks_link_holds_the_manifest_and_needs_no_token(murph):
    manifest = json.loads(link("slack")["manifest_json"])

    assert manifest["oauth_config"]["scopes"]["bot"] == SCOPES.split(",")
    assert manifest["settings"]["socket_mode_enabled"]


def test_in_http_mode_the_manifest_needs_and_names_the_public_address(murph, slack):
    with pytest.raises(MurphError, match="public_url"):
        link("slack")

    murph.configure(public_url="https://murph.example.com")

    assert link("slack")["manifest_json"].count("https://murph.example.com/slack/events") == 3


def test_slack_lists_channels_by_name_and_says_what_is_missing(murph, slack):
    slack.channels["C2"] = {"name": "general", "is_member": False}
    healthy = diagnose("slack", {WORKSPACE: ["C1"]})
    assert ([channel.name for channel in healthy.workspaces[0].channels], healthy.problems) == (["general", "help"], [])
    slack.scopes = SCOPES.replace("users:read,", "")

    scope, invitation, name, unseen, elsewhere = diagnose(
        "slack", {WORKSPACE: ["C2", "#help", "C9"], "slack:T9": []}
    ).problems

    assert "users:read" in scope
    assert "not in #general" in invitation
    assert "which is C1" in name
    assert "no channel C9" in unseen
    assert "not in slack:T9" in elsewhere


def test_each_dead_slack_token_is_named(murph):
    assert "needs SLACK_BOT_TOKEN" in diagnose("slack").problems[0]
    with FakeSlack("socket") as slack:
        murph.connect(slack)
        slack.revoked = {"xoxb-dummy", "xapp-dummy"}

        assert [problem.split()[0] for problem in diagnose("slack").problems] == ["SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"]


def test_discords_invitation_asks_for_five_permissions(discord):
    assert link("discord") == {"client_id": "900", "permissions": "309237713920", "scope": "bot applications.commands"}


def test_discord_names_the_missing_intent_and_permission(discord):
    wanted = {fake_discord.WORKSPACE: [fake_discord.CHANNEL, fake_discord.FORUM]}
    assert diagnose("discord", wanted).problems == []
    view, history = 1 << 10, 1 << 16
    discord.flags = 0
    discord.channels[fake_discord.CHANNEL]["permission_overwrites"] = [
        {"id": fake_discord.OWN_ROLE, "allow": str(view), "deny": "0"},
        {"id": fake_discord.GUILD, "allow": "0", "deny": str(view | history)},
    ]

    intent, permission = diagnose("discord", wanted).problems

    assert "Message Content Intent" in intent
    assert permission == "In #help, give Murph: Read Message History."


def test_a_dead_discord_token_is_named(discord):
    discord.revoked = True

    assert "DISCORD_BOT_TOKEN does not work" in diagnose("discord").problems[0]


def test_a_slack_app_from_before_files_were_read_is_told_so_and_is_not_at_fault(murph, slack):
    slack.scopes = SCOPES.replace(",files:read", "")

    found = diagnose("slack")

    assert (found.problems, ["files:read" in note for note in found.notes]) == ([], [True])


@pytest.mark.parametrize("mode", ["socket", "http"])
def test_the_manifest_is_for_its_mode_and_fits_slacks_schema(murph, mode):
    murph.configure(public_url="https://murph.example.com", slack={"mode": mode})
    manifest = json.loads(link("slack")["manifest_json"])

    specs.check_schema("slack-manifest-v1.schema.json", manifest)
    assert manifest["settings"]["socket_mode_enabled"] == (mode == "socket")
