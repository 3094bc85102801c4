from integrations.channels.base import OpenPlatform, Platform
from integrations.host.config import Config
from integrations.host.credentials import Credentials
from integrations.plugins import hookimpl


def open_slack(config: Config, credentials: Credentials) -> Platform | None:
    if not (bot_token := credentials.get("SLACK_BOT_TOKEN")):
        return None
    from integrations.channels.slack.platform import Slack

    needed = "SLACK_SIGNING_SECRET" if config.slack.mode == "http" else "SLACK_APP_TOKEN"
    return Slack(config.slack, bot_token, credentials.need(needed, f"Slack in {config.slack.mode} mode"))


@hookimpl
def register_channels() -> dict[str, OpenPlatform]:
    return {"slack": open_slack}
