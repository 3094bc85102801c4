from coverage.models import Channel
from integrations.channels.base import Address, Outgoing

WORKSPACE = "web"
# The channel of the admin's playground.
PLAYGROUND = "playground"


def is_playground(channel: Channel) -> bool:
    return (channel.workspace, channel.key) == (WORKSPACE, PLAYGROUND)


class Web:
    """The built-in channel. The stored messages are its only record, so there is nothing to call."""

    identity = WORKSPACE

    def post(self, address: Address, message: Outgoing) -> str:
        return f"murph-{message.marker}"

    def edit(self, address: Address, key: str, message: Outgoing) -> str:
        return key

    def delete(self, address: Address, key: str) -> None:
        pass
