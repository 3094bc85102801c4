from dataclasses import dataclass


@dataclass(frozen=True)
class Incoming:
    """A message to screen."""

    # A chat workspace, or an integrator's token. A user and a device are named within it.
    workspace: str
    user: str
    conversation: str
    text: str
    # With one, the message counts once however often it arrives.
    key: str = ""
    device: str = ""
    channel: str = ""
    # Opens the message in its thread.
    link: str = ""
    # Some of the text is forwarded or quoted, and may be someone else's.
    quotes: bool = False
