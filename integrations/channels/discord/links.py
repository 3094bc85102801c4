"""Links to messages, as Discord writes them."""

import re
from datetime import UTC, datetime

from integrations.channels.base import LinkedMessage

EPOCH_MS = 1_420_070_400_000

_LINK = re.compile(r"discord(?:app)?\.com/channels/(\d{1,20}|@me)/(\d{1,20})/(\d{1,19})\b")


def make(guild: str, channel: str, key: str) -> str:
    return f"https://discord.com/channels/{guild}/{channel}/{key}"


def parse(link: str) -> LinkedMessage | None:
    if not (found := _LINK.search(link)):
        return None
    guild, channel, key = found.groups()
    sent_at = datetime.fromtimestamp(((int(key) >> 22) + EPOCH_MS) / 1000, UTC)
    workspace = "discord:direct" if guild == "@me" else f"discord:{guild}"
    return LinkedMessage(workspace, channel, key, sent_at, direct=guild == "@me", may_name_thread=True)
