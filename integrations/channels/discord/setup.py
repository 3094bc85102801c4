"""The invitation, and what an invited bot lacks."""

from discord import ApplicationFlags, ChannelType, Permissions
from discord.utils import oauth_url

from integrations.channels import names
from integrations.channels.checkup import ChannelReport, Diagnosis, WorkspaceReport
from integrations.channels.discord.api import Json, Rest
from integrations.channels.discord.events import FORUMS
from integrations.channels.discord.gateway import NEEDS_INTENT
from integrations.channels.discord.permissions import in_channel, roles_of
from integrations.host.config import Config
from integrations.host.credentials import Credentials

NEEDED_IN_A_FORUM = ("view_channel", "read_message_history", "send_messages_in_threads")
NEEDED = (*NEEDED_IN_A_FORUM, "send_messages", "create_public_threads")
COVERABLE = (ChannelType.text.value, ChannelType.news.value, *FORUMS)
PORTAL = "https://discord.com/developers/applications"


def link(config: Config, credentials: Credentials) -> str:
    return _invitation(_rest(config, credentials).read("/oauth2/applications/@me"))


def examine(config: Config, credentials: Credentials, diagnosis: Diagnosis) -> None:
    rest = _rest(config, credentials)
    application = rest.read("/oauth2/applications/@me")
    intent = ApplicationFlags(gateway_message_content=True, gateway_message_content_limited=True)
    if not application.get("flags", 0) & intent.value:
        diagnosis.problems.append(NEEDS_INTENT)
    if application.get("interactions_endpoint_url"):
        diagnosis.problems.append("Clear the application's Interactions Endpoint URL, or no button will reach Murph.")
    for guild in rest.read("/users/@me/guilds"):
        diagnosis.workspaces.append(WorkspaceReport(f"discord:{guild['id']}", guild["name"], _channels(rest, guild)))
    if not diagnosis.workspaces:
        diagnosis.problems.append(f"Murph is in no server yet. Invite it: {_invitation(application)}")


def _rest(config: Config, credentials: Credentials) -> Rest:
    token = credentials.need("DISCORD_BOT_TOKEN", f"Make an application at {PORTAL} and copy its bot's token. Discord")
    return Rest(config.discord.api_url, token)


def _invitation(application: Json) -> str:
    permissions = Permissions(**dict.fromkeys(NEEDED, True))
    return oauth_url(application["id"], permissions=permissions, scopes=("bot", "applications.commands"))


def _channels(rest: Rest, guild: Json) -> list[ChannelReport]:
    roles = roles_of(rest, guild["id"], rest.me)
    channels = rest.read("/guilds/{guild_id}/channels", guild_id=guild["id"])
    workspace = f"discord:{guild['id']}"
    names.remember(workspace, names.Kind.WORKSPACE, {workspace: [guild["name"]]})
    names.remember(workspace, names.Kind.CHANNEL, {channel["id"]: [channel["name"]] for channel in channels})
    return [
        _report(channel, in_channel(int(guild["permissions"]), channel, [[guild["id"]], roles, [rest.me]]))
        for channel in sorted(channels, key=lambda channel: channel["name"])
        if channel["type"] in COVERABLE
    ]


def _report(channel: Json, permissions: Permissions) -> ChannelReport:
    needed = NEEDED_IN_A_FORUM if channel["type"] in FORUMS else NEEDED
    missing = ", ".join(name.replace("_", " ").title() for name in needed if not getattr(permissions, name))
    return ChannelReport(channel["id"], channel["name"], missing and f"In #{channel['name']}, give Murph: {missing}.")
