"""Each step, through both of its doors."""

import json
import re

import pytest

from coverage.models import Schedule, Session
from integrations.host import config, credentials
from integrations.runtime import runtime
from murph_site.setup import sources
from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.discord import FakeDiscord
from tests.fakes.slack import FakeSlack
from tests.support import terminal

KEY = "a-key-for-the-model"


@pytest.fixture
def admin(log_in):
    return log_in(superuser=True)


@pytest.fixture
def anthropic():
    with FakeAnthropic() as fake:
        yield fake


@pytest.fixture
def unconnected_slack():
    with FakeSlack() as fake:
        config.path().write_text(f"# Ours\nslack:\n  api_url: {fake.url}/api/  # the stand-in\n")
        yield fake


def test_a_script_sets_everything_up_and_the_comments_stay(anthropic, unconnected_slack, monkeypatch, tmp_path):
    (tmp_path / "a.md").write_text("# Logs\n\nThey are kept.\n")
    secrets = unconnected_slack.secrets | {"ANTHROPIC_API_KEY": KEY}
    with monkeypatch.context() as script:
        for name, secret in secrets.items():
            script.setenv(name, secret)
        script.chdir(tmp_path)
        terminal.ok("setup", "model", "--provider", "anthropic", "--base-url", anthropic.url)
        terminal.ok("setup", "slack", "--channel", "#help")
        terminal.ok("setup", "sources", "notes", "--path", ".")
        terminal.ok("setup", "schedule", "--when", "weekdays 18:00 to 09:00 UTC")
        terminal.ok("setup", "policy", "--profile", "grounded")

    written, saved = config.path().read_text(), config.load()
    assert written.startswith("# Ours\n") and "# the stand-in" in written
    assert (saved.watch, saved.policy.profile) == ({"slack:T1": ["C1"]}, "grounded")
    assert Schedule.objects.get().workspace == "slack:T1"
    assert terminal.data("sources", "list")[0]["documents"] == 1
    assert credentials.stored().keys() == {"ANTHROPIC_API_KEY", "SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"}
    assert not any(secret in written for secret in credentials.stored().values())


def test_discord_is_connected_and_its_channels_marked_as_internal():
    with FakeDiscord() as discord:
        config.path().write_text(json.dumps({"discord": {"api_url": discord.config["discord"]["api_url"]}}))

        done = terminal.run("setup", "discord", typed=f"{discord.secrets['DISCORD_BOT_TOKEN']}\n\nhelp\ny\n")

    assert "oauth2/authorize" in done.error
    [(workspace, [channel])] = config.load().watch.items()
    assert workspace.startswith("discord:")
    assert config.load().discord.internal == [channel]


def test_a_discord_channel_that_outsiders_read_leaves_the_whole_team_list_too(murph, admin):
    with FakeDiscord() as discord:
        murph.connect(discord)
        channel, other = discord.whole_team
        terminal.ok("setup", "channels", "--channel", channel)
        assert re.search(r'name="internal"[^>]* checked', admin.get("/admin/setup/channels/").text)

        terminal.ok("setup", "channels", "--channel", channel, "--no-internal")

    assert runtime.current().platforms["discord"].audience(channel) == "external"
    assert config.load().discord.whole_team == [other]


def test_a_typed_path_keeps_its_spaces_and_brackets():
    typed = sources.typed("github", {"repos": "[acme/api acme/web]", "paths": "Team notes/*.md, *.[rt]st"})

    assert typed == {"repos": ["acme/api", "acme/web"], "paths": ["Team notes/*.md", "*.[rt]st"]}


def test_a_step_whose_test_fails_saves_nothing(anthropic, unconnected_slack, admin):
    before = config.path().read_text()
    anthropic.script["Ping"] = [401]
    unconnected_slack.faults["auth.test"] = ["invalid_auth"] * 5
    forms = {
        "model": ({"form": "model", "provider": "anthropic", "key": KEY, "base_url": anthropic.url}, "answered 401"),
        "channels": ({"form": "slack", "mode": "socket", **unconnected_slack.secrets}, "invalid_auth"),
        "sources": ({"form": "sources", "name": "x", "option_path": "/no/such"}, "not a folder"),
        "schedule": ({"form": "schedule", "now": "for 2h"}, "Which workspace"),
    }

    for step, (form, error) in forms.items():
        page = admin.post(f"/admin/setup/{step}/", form).text
        assert error in page
        assert KEY not in page and "xoxb-dummy" not in page

    assert config.path().read_text() == before
    assert not credentials.path().exists()
    assert not Session.objects.exists()


def test_a_stored_key_is_neither_shown_nor_sent_to_a_new_address(anthropic, admin):
    form = {"form": "model", "provider": "anthropic", "base_url": anthropic.url}
    admin.post("/admin/setup/model/", form | {"key": KEY})

    assert admin.post("/admin/setup/model/", form | {"name": "other"}).status_code == 302
    assert credentials.stored() == {"ANTHROPIC_API_KEY": KEY}
    assert KEY not in admin.get("/admin/setup/model/").text
    with FakeAnthropic() as stranger:
        assert "typed again" in admin.post("/admin/setup/model/", form | {"base_url": stranger.url}).text
        assert not stranger.requests


def test_set_up_mends_a_model_that_has_no_key():
    config.path().write_text("model: {provider: anthropic, name: x}\n")

    terminal.ok("setup", "model", typed="local\n")

    assert config.load().model.model_dump(exclude_unset=True) == {"provider": "local"}


def test_a_misspelt_channel_and_a_silent_script_are_told_what_to_do(slack):
    assert "Did you mean 'help'?" in terminal.refusal("setup", "channels", "--channel", "hlep")
    assert "give the options" in terminal.refusal("setup", "policy")


def test_changing_a_source_keeps_what_narrows_it(murph):
    terminal.ok("config", "set", "sources.handbook.channels", "[C1]")

    terminal.ok("setup", "sources", "handbook", "--path", murph.folder / "ci")

    assert config.load().sources["handbook"]["channels"] == ["C1"]


def test_only_an_admin_sets_up(log_in, admin):
    operator = log_in("operator")

    for path in ("", "model/", "channels/", "sources/", "sources/?kind=github", "schedule/", "policy/"):
        assert admin.get(f"/admin/setup/{path}").status_code == 200
        assert operator.get(f"/admin/setup/{path}").status_code == 403
    assert "No worker is running" in admin.post("/admin/setup/").text
