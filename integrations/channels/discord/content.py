"""All that a Discord message says, as text: its words and what it forwards."""

import re
from collections.abc import Mapping

from integrations.channels import names
from integrations.channels.base import Attachment
from integrations.channels.discord.api import Json
from integrations.channels.payloads import as_quote, joined, texts_in

_MARKUP = re.compile(r"<(@[!&]?|#|a?:\w+:)(\d+)>")


def text_of(message: Json, workspace: str, labels: Mapping[str, str], *, with_embeds: bool) -> str:
    """`labels` has the names of roles by id, and an empty one for each id of Murph's own."""
    forwards = [_spelled(each, workspace, labels, with_embeds=True) for each in _forwards(message)]
    return joined([_spelled(message, workspace, labels, with_embeds=with_embeds), *map(as_quote, forwards)])


def mentions_in(message: Json, *, with_embeds: bool) -> list[str]:
    """Whoever a forwarded message mentions is not being spoken to."""
    return [key for kind, key in _MARKUP.findall(_said(message, with_embeds=with_embeds)) if kind[0] == "@"]


def files_of(message: Json) -> tuple[Attachment, ...]:
    """A message's attachments. Their addresses expire, so each is found again through its message."""
    where = f"{message['channel_id']}/{message['id']}"
    return tuple(
        Attachment(each["id"], each["filename"], each.get("content_type", ""), where) for each in _files(message)
    )


def url_of(message: Json, key: str) -> str:
    return next((each["url"] for each in _files(message) if each["id"] == key), "")


def _files(message: Json) -> list[Json]:
    return [file for holder in (message, *_forwards(message)) for file in holder.get("attachments", [])]


def _forwards(message: Json) -> list[Json]:
    return [snapshot["message"] for snapshot in message.get("message_snapshots", [])]


def _said(message: Json, *, with_embeds: bool) -> str:
    # A person's embeds are unfurls, which come later and are no edit.
    extras = texts_in([message.get("embeds"), message.get("components")]) if with_embeds else ()
    return "\n".join([message.get("content", ""), *extras])


def _spelled(message: Json, workspace: str, labels: Mapping[str, str], *, with_embeds: bool) -> str:
    mentioned = [user for user in message.get("mentions", []) if not names.is_erased(workspace, user["id"])]
    # Not the nickname, which events have and history lacks: a reread would take the difference for an edit.
    people = {user["id"]: user.get("global_name") or user["username"] for user in mentioned}

    def spell(markup: re.Match[str]) -> str:
        kind, key = markup.groups()
        if kind.endswith(":"):
            return kind.removeprefix("a")
        if (label := labels.get(key, people.get(key))) is None:
            return names.mention(workspace, kind[0], key)
        return label and f"@{names.tidy(label)}"

    return _MARKUP.sub(spell, _said(message, with_embeds=with_embeds)).strip()
