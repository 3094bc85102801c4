"""Connecting Slack and Discord, and choosing the channels to watch."""

from collections.abc import Mapping, Sequence

from coverage.sessions.web_channel import WORKSPACE
from integrations.channels import checkup
from integrations.channels.checkup import PLATFORMS, Diagnosis, WorkspaceReport
from integrations.errors import MurphError, NotFound
from integrations.host import config
from integrations.host.credentials import Credentials
from integrations.host.files import suggest
from integrations.runtime import configuring
from integrations.runtime.runtime import Runtime


def secrets_of(platform: str, mode: str = "socket") -> list[str]:
    if platform == "discord":
        return ["DISCORD_BOT_TOKEN"]
    return ["SLACK_BOT_TOKEN", "SLACK_SIGNING_SECRET" if mode == "http" else "SLACK_APP_TOKEN"]


def link(platform: str) -> str:
    """Where to create the Slack app, or to invite the Discord bot."""
    return checkup.setup_link(platform, config.load(), Credentials())


def connect(platform: str, secrets: Mapping[str, str], mode: str | None = None, *, by: str) -> Diagnosis:
    """Saves tokens that work, even if a scope or an invitation is still missing."""
    proposal = configuring.propose(_mode(mode), {name: secret for name, secret in secrets.items() if secret})
    runtime = proposal.runtime()
    runtime.credentials.need(secrets_of(platform)[0], platform.title())
    diagnosis = checkup.diagnose(platform, runtime.config, runtime.credentials, wanted={})
    if diagnosis.problems and not diagnosis.workspaces and not _only_uninvited(platform, runtime):
        raise MurphError(" ".join(diagnosis.problems))
    configuring.commit(proposal, by=by)
    return diagnosis


def workspaces() -> Diagnosis:
    """The workspaces of every platform that is connected, with their channels."""
    runtime = configuring.propose({}).runtime()
    connected = (name for name in PLATFORMS if name in runtime.platforms)
    found = [checkup.diagnose(name, runtime.config, runtime.credentials, wanted={}) for name in connected]
    return Diagnosis(
        [workspace for each in found for workspace in each.workspaces],
        [problem for each in found for problem in each.problems],
    )


def pick(known: Sequence[WorkspaceReport], workspace: str | None) -> WorkspaceReport:
    if workspace == WORKSPACE:
        return WorkspaceReport(WORKSPACE, "The web channel", [])
    matches = [each for each in known if workspace in (None, each.key, each.name)]
    if len(matches) != 1:
        raise NotFound(f"Name the workspace. Choose from: {', '.join([*(each.key for each in known), WORKSPACE])}.")
    return matches[0]


def watch(workspace: WorkspaceReport, wanted: Sequence[str], *, internal: bool | None = None, by: str) -> list[str]:
    """Takes channels by name or id, and returns what is still wrong with them.

    Discord does not tell who can read a channel, so there `internal` says whether only the team can.
    """
    keys = list(dict.fromkeys(_key(workspace, name.strip().removeprefix("#")) for name in wanted))
    changes = {f"watch.{workspace.key}": keys or None}
    if internal is not None and workspace.key.startswith("discord:"):
        changes |= _discord_audience(keys, internal=internal)
    configuring.change(changes, by=by)
    return [each.problem for each in workspace.channels if each.key in keys and each.problem]


def _discord_audience(keys: list[str], *, internal: bool) -> dict[str, list[str] | None]:
    """The changes that mark these channels as internal, or take them off both lists that would."""
    now = config.load().discord
    if internal:
        return {"discord.internal": list(dict.fromkeys([*now.internal, *keys])) or None}
    lists = {"discord.internal": now.internal, "discord.whole_team": now.whole_team}
    return {name: [key for key in listed if key not in keys] or None for name, listed in lists.items()}


def _key(workspace: WorkspaceReport, name: str) -> str:
    if workspace.key == WORKSPACE:
        return name
    matches = [
        each.key for each in workspace.channels if name.casefold() in (each.key.casefold(), each.name.casefold())
    ]
    if len(matches) > 1:
        raise MurphError(f"Several channels are named '{name}'. Give one's id: {', '.join(matches)}.")
    if not matches:
        advice = suggest(name, [each.name for each in workspace.channels])
        raise NotFound(f"Murph sees no channel '{name}' in {workspace.name}. Invite it if that is private. {advice}")
    return matches[0]


def _mode(mode: str | None) -> dict[str, str]:
    return {"slack.mode": mode} if mode else {}


def _only_uninvited(platform: str, runtime: Runtime) -> bool:
    """A Discord bot is in no server until its link is followed, and the link needs a token that works."""
    try:
        return platform == "discord" and bool(checkup.setup_link(platform, runtime.config, runtime.credentials))
    except MurphError:
        return False
