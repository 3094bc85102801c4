"""Posts, edits and deletes what Murph says. A long text takes several messages, and its key is that of the last."""

from contextlib import suppress

from integrations.channels.base import Address, Outgoing, ThreadGone
from integrations.channels.slack.api import Json, SlackRefusal, WebApi
from integrations.channels.slack.rendering import in_parts, marker_of, part_of

# At the top level, the parts of a post are looked for among this many messages.
NEARBY = 50


def post(api: WebApi, address: Address, message: Outgoing) -> str:
    """Posts each part of a message. After a failure between two parts, it goes on where it stopped."""
    parts = in_parts(message)
    standing = _earlier_parts(_nearby(api, address), message.marker) if len(parts) > 1 else []
    for part in parts[len(standing) : -1]:
        _send(api, address, part)
    return _send(api, address, parts[-1])


def edit(api: WebApi, address: Address, key: str, message: Outgoing) -> str:
    """Nothing can be put between messages, so a new text of several parts is posted in the old one's place."""
    _delete_earlier_parts(api, address, key)
    first, *rest = in_parts(message)
    if not rest:
        api.write("chat.update", channel=address.channel, ts=key, **first)
        return key
    posted = (each["ts"] for each in _nearby(api, address) if marker_of(each) == message.marker and each["ts"] != key)
    new_key = next(posted, "") or post(api, address, message)
    _delete(api, address, key)
    return new_key


def delete(api: WebApi, address: Address, key: str) -> None:
    _delete_earlier_parts(api, address, key)
    _delete(api, address, key)


def _send(api: WebApi, address: Address, fields: Json) -> str:
    answer = api.write("chat.postMessage", channel=address.channel, thread_ts=address.thread or None, **fields)
    # Slack puts a reply to a deleted message at the channel's top level.
    if address.thread and "message" in answer and not answer["message"].get("thread_ts"):
        _delete(api, address, answer["ts"])
        raise ThreadGone
    return str(answer["ts"])


def _delete(api: WebApi, address: Address, key: str) -> None:
    try:
        api.write("chat.delete", channel=address.channel, ts=key)
    except SlackRefusal as refusal:
        if refusal.code != "message_not_found":
            raise


def _delete_earlier_parts(api: WebApi, address: Address, key: str) -> None:
    messages = _nearby(api, address, up_to=key)
    marker = next((marker_of(each) for each in messages if each["ts"] == key), "")
    # Two copies of a last part share the parts before them.
    if marker and [*map(marker_of, messages)].count(marker) == 1:
        for part in _earlier_parts(messages, marker):
            _delete(api, address, part)


def _earlier_parts(messages: list[Json], marker: str) -> list[str]:
    # Each page of a thread repeats its root.
    return sorted({each["ts"] for each in messages if part_of(each) == marker})


def _nearby(api: WebApi, address: Address, *, up_to: str | None = None) -> list[Json]:
    """The messages around a post. There are none where Murph may only write, which must not stop a retraction."""
    where = {"channel": address.channel, "include_all_metadata": True}
    with suppress(SlackRefusal):
        if address.thread:
            return list(api.pages("conversations.replies", "messages", ts=address.thread, **where))
        return list(api.read("conversations.history", latest=up_to, inclusive=True, limit=NEARBY, **where)["messages"])
    return []
