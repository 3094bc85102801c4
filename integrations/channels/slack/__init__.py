from dataclasses import dataclass, field

from integrations.channels.base import OpenPlatform, Platform
from integrations.host.config import Config
from integrations.host.credentials import Credentials
from integrations.plugins import hookimpl


@dataclass(frozen=True)
class Keys:
    """The secrets of one workspace's app."""

    connection: str
    # What its secrets' names end with.
    suffix: str
    bot_token: str = field(repr=False)
    # The signing secret in http mode, and the app-level token in socket mode.
    event_secret: str = field(repr=False)


def read_keys(config: Config, credentials: Credentials) -> list[Keys]:
    needed = "SLACK_SIGNING_SECRET" if config.slack.mode == "http" else "SLACK_APP_TOKEN"
    suffixes = {"slack": ""} if credentials.get("SLACK_BOT_TOKEN") else {}
    suffixes |= {f"slack/{name}": f"_{name.upper().replace('-', '_')}" for name in config.slack.workspaces}
    return [
        Keys(
            connection,
            suffix,
            credentials.need(f"SLACK_BOT_TOKEN{suffix}", "Each name in slack.workspaces"),
            credentials.need(f"{needed}{suffix}", f"Slack in {config.slack.mode} mode"),
        )
        for connection, suffix in suffixes.items()
    ]


def open_slack(config: Config, credentials: Credentials) -> Platform | None:
    if not (keys := read_keys(config, credentials)):
        return None
    from integrations.channels.slack.platform import Slack

    return Slack(config.slack, keys)


@hookimpl
def register_channels() -> dict[str, OpenPlatform]:
    return {"slack": open_slack}
