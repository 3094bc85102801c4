from integrations.channels.base import OpenPlatform, Platform
from integrations.host.config import Config
from integrations.host.credentials import Credentials
from integrations.plugins import hookimpl


def open_discord(config: Config, credentials: Credentials) -> Platform | None:
    if not (token := credentials.get("DISCORD_BOT_TOKEN")):
        return None
    from integrations.channels.discord.platform import Discord

    return Discord(config.discord, token)


@hookimpl
def register_channels() -> dict[str, OpenPlatform]:
    return {"discord": open_discord}
