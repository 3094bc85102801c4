"""Links to messages, as Slack writes them."""

import re
from datetime import UTC, datetime

from integrations.channels.base import Address, LinkedMessage

_LINK = re.compile(r"slack\.com/archives/(\w+)/p(\d{10})(\d{6})")


def make(site: str, address: Address, key: str) -> str:
    return f"{site}archives/{address.channel}/p{key.replace('.', '')}?thread_ts={address.thread or key}"


def parse(link: str) -> LinkedMessage | None:
    if not (found := _LINK.search(link)):
        return None
    channel, seconds, micros = found.groups()
    sent_at = datetime.fromtimestamp(int(seconds), UTC)
    # The link names the workspace's site, and not its id.
    return LinkedMessage("slack:", channel, f"{seconds}.{micros}", sent_at, direct=channel.startswith("D"))
