"""A notice for one person, put where they will see it."""

import time
from contextlib import suppress

from integrations.channels.base import Address, Outgoing
from integrations.channels.slack.api import Json, SlackRefusal, WebApi
from integrations.channels.slack.rendering import marker_of, render
from integrations.errors import ServiceError

# Slack shows an ephemeral message only to someone who is there, and keeps no copy.
PRESENT_SECONDS = 120


def post(api: WebApi, address: Address, message: Outgoing) -> str:
    """Posts a notice beside what the person wrote. If that was a while ago or is refused, as a direct message."""
    theirs = _last_message_of(api, address, message.private_to)
    # In a thread, Slack shows it only if there are replies, and only to someone who has the thread open.
    thread = address.thread if theirs and theirs["ts"] != address.thread else None

    def beside() -> str:
        where = {"channel": address.channel, "thread_ts": thread, "user": message.private_to}
        return str(api.write("chat.postEphemeral", **where, **render(message)).get("message_ts", message.marker))

    def direct() -> str:
        return _direct(api, message)

    is_late = theirs and time.time() - float(theirs.get("edited", theirs)["ts"]) > PRESENT_SECONDS
    first, second = (direct, beside) if is_late else (beside, direct)
    with suppress(SlackRefusal):
        return first()
    return second()


def _last_message_of(api: WebApi, address: Address, actor: str) -> Json | None:
    if not address.thread:
        return None
    try:
        thread = api.pages("conversations.replies", "messages", channel=address.channel, ts=address.thread)
        return max((each for each in thread if each.get("user") == actor), key=lambda each: each["ts"], default=None)
    except ServiceError:
        return None


def _direct(api: WebApi, message: Outgoing) -> str:
    channel = api.read("conversations.open", users=message.private_to)["channel"]["id"]
    # Delivery looks for an uncertain post in its thread, and would not find this one.
    recent = api.read("conversations.history", channel=channel, limit=20, include_all_metadata=True)["messages"]
    posted = next((each for each in recent if marker_of(each) == message.marker), None)
    return str((posted or api.write("chat.postMessage", channel=channel, **render(message)))["ts"])
