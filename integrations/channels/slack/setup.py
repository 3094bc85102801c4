"""The app's manifest, and what an installed app lacks."""

import json
from collections.abc import Iterator
from urllib.parse import quote

from integrations.channels import names
from integrations.channels.checkup import ChannelReport, Diagnosis, WorkspaceReport
from integrations.channels.slack import Keys, directory, read_keys
from integrations.channels.slack.api import FILES_SCOPE, Json, SlackRefusal, WebApi
from integrations.channels.slack.events import AUDIENCE_EVENTS
from integrations.errors import MurphError, ServiceError
from integrations.host.config import Config
from integrations.host.credentials import Credentials

SCOPES = {
    "app_mentions:read": "hear mentions",
    "chat:write": "reply",
    "channels:history": "read threads and catch up",
    "channels:read": "tell who reads a channel",
    "groups:history": "read threads in private channels",
    "groups:read": "tell who reads a private channel",
    "users:read": "know people's names, guests and time zones",
    "commands": "answer /murph",
    "im:history": "record direct messages",
    "im:write": "send briefs, cards and alerts",
}
# Murph works without these.
OPTIONAL_SCOPES = {FILES_SCOPE: "read screenshots and long snippets"}
EVENTS = ("app_mention", "message.channels", "message.groups", "message.im", "user_change", *AUDIENCE_EVENTS)


def link(config: Config, credentials: Credentials) -> str:
    compact = json.dumps(manifest(config), separators=(",", ":"))
    return f"https://api.slack.com/apps?new_app=1&manifest_json={quote(compact, safe='')}"


def manifest(config: Config) -> Json:
    over_http = config.slack.mode == "http"
    if over_http and not config.public_url:
        raise MurphError("In http mode, Slack must know where Murph is. Set public_url in config.yaml.")
    url = f"{config.public_url}/slack/events"
    request_url = {"request_url": url} if over_http else {}
    command = {"command": "/murph", "description": "Start, stop or show coverage", "usage_hint": "start until 9am"}
    return {
        "display_information": {"name": "Murph", "description": "Covers channels while people are away"},
        "features": {
            "bot_user": {"display_name": "Murph", "always_online": False},
            "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": False},
            "slash_commands": [command | {"url": url} if over_http else command],
        },
        "oauth_config": {"scopes": {"bot": [*SCOPES, *OPTIONAL_SCOPES]}},
        "settings": {
            "event_subscriptions": {"bot_events": list(EVENTS), **request_url},
            "interactivity": {"is_enabled": True, **request_url},
            "socket_mode_enabled": not over_http,
        },
    }


def examine(config: Config, credentials: Credentials, diagnosis: Diagnosis) -> None:
    if not (all_keys := read_keys(config, credentials)):
        credentials.need("SLACK_BOT_TOKEN", "Slack")
    for keys in all_keys:
        api = WebApi(config.slack.api_url, keys.bot_token)
        try:
            diagnosis.problems += _missing(api, SCOPES)
            diagnosis.notes += _missing(api, OPTIONAL_SCOPES)
            diagnosis.workspaces.append(WorkspaceReport(api.bot.workspace, api.bot.team_name, _channels(api)))
        except ServiceError as error:
            diagnosis.problems.append(f"SLACK_BOT_TOKEN{keys.suffix} does not work. {error}")
        if config.slack.mode == "socket":
            diagnosis.problems += _socket_problems(config, keys)


def _missing(api: WebApi, scopes: dict[str, str]) -> list[str]:
    return [
        f"In {api.bot.team_name}, Murph needs the scope {scope} to {purpose}. Add it and reinstall the app."
        for scope, purpose in scopes.items()
        if api.bot.scopes is not None and scope not in api.bot.scopes
    ]


def _channels(api: WebApi) -> list[ChannelReport]:
    listed = list(api.pages("conversations.list", "channels", **directory.EVERY_CHANNEL))
    directory.store_channels(api, listed)
    names.remember(api.bot.workspace, names.Kind.WORKSPACE, {api.bot.workspace: [api.bot.team_name]})
    return [
        ChannelReport(
            channel["id"],
            channel["name"],
            "" if channel.get("is_member") else f"Murph is not in #{channel['name']}. Type /invite @Murph there.",
        )
        for channel in sorted(listed, key=lambda channel: channel["name"])
    ]


def _socket_problems(config: Config, keys: Keys) -> Iterator[str]:
    try:
        WebApi(config.slack.api_url, keys.event_secret).read("apps.connections.open")
    except SlackRefusal as refusal:
        yield (
            f"SLACK_APP_TOKEN{keys.suffix} does not work ({refusal.code}). On the app's Basic Information page, "
            "make an app-level token with the scope connections:write."
        )
    except ServiceError as error:
        if error.wait is None:  # Slack allows this call once a minute.
            yield str(error)
