"""All that a Slack message says, as text: its words, what it forwards, its tables and its snippets."""

import html
import re
from collections.abc import Iterator

from integrations.channels import names
from integrations.channels.base import Attachment
from integrations.channels.payloads import as_code, as_quote, joined, texts_in
from integrations.channels.slack.api import Bot, Json
from integrations.channels.slack.mrkdwn import escape
from integrations.text.words import words

# Slack writes these in a person's name: a join, a new topic, a pin. Any other subtype is speech.
NOTICES = ("channel_", "group_", "pinned_", "unpinned_", "reminder_", "bot_", "huddle_")
SLACKBOT = "USLACKBOT"

_MARKUP = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_MENTION = re.compile(r"<(?:@|!subteam\^|!(?=here|channel|everyone))(\w+)[>|]")
_RICH_MARKUP = {"user": "<@{user_id}>", "channel": "<#{channel_id}>", "emoji": ":{name}:", "link": "<{url}>"}


def text_of(message: Json, bot: Bot) -> str:
    forwards = [as_quote(_with_snippets(_forwarded(each), each, bot)) for each in _forwards(message)]
    return joined([_with_snippets(_own(message, from_app=is_automatic(message)), message, bot), *forwards])


def mentions_in(message: Json) -> list[str]:
    """Whoever a forwarded message mentions is not being spoken to."""
    said = _own(message, from_app=True) if is_automatic(message) else [message.get("text", "")]
    return _MENTION.findall("\n".join(said))


def files_of(message: Json) -> tuple[Attachment, ...]:
    """The attachments that are not in the text already. A link to a document elsewhere also arrives as a file."""
    return tuple(
        Attachment(file["id"], file.get("name") or "a file", file.get("mimetype", ""), file.get("url_private", ""))
        for holder in (message, *_forwards(message))
        for file in holder.get("files", [])
        if not (_is_whole(file) or file.get("is_external") or file.get("mode") == "tombstone")
    )


def is_automatic(message: Json) -> bool:
    is_notice = message.get("subtype", "").startswith(NOTICES)
    return bool(is_notice or message.get("bot_id") or message.get("user") == SLACKBOT)


def _own(message: Json, *, from_app: bool) -> list[str]:
    text, blocks = message.get("text", ""), message.get("blocks", [])
    attachments = [each for each in message.get("attachments", []) if not _is_forward(each)]
    tables = [_table(block) for holder in (message, *attachments) for block in _of_type(holder, "table")]
    # A person's other attachments are unfurls, which come later and are no edit.
    if not from_app:
        return [text, *tables]
    # Rich text repeats `text`, unless an app put only a summary there.
    rich = [each for block in _of_type(message, "rich_text") if not _repeats(each := _rich(block), text)]
    attached = [each | {"blocks": _plain(each.get("blocks", []))} for each in attachments]
    return [text, *rich, *texts_in([*_plain(blocks), *attached]), *tables]


def _repeats(rich: str, text: str) -> bool:
    return set(words(rich)) <= set(words(text))


def _forwards(message: Json) -> list[Json]:
    return [*filter(_is_forward, message.get("attachments", []))]


def _is_forward(attachment: Json) -> bool:
    """Whether it is a forwarded message, or a link to one, which Slack shows in the same way."""
    return bool(attachment.get("is_share") or attachment.get("is_msg_unfurl"))


def _forwarded(attachment: Json) -> list[str]:
    blocks = [block for each in attachment.get("message_blocks", []) for block in each["message"].get("blocks", [])]
    original = {"text": attachment.get("text", ""), "blocks": [*blocks, *attachment.get("blocks", [])]}
    # Slack does not say whether an app wrote it. Where a person did, its blocks only repeat its text.
    return _own(original, from_app=True)


def _with_snippets(parts: list[str], holder: Json, bot: Bot) -> str:
    def spell(markup: re.Match[str]) -> str:
        target, label = markup.groups()
        sign, key = target[0], target[1:]
        if target == f"@{bot.user}":
            return ""
        if sign in "@#":
            return sign + label.lstrip("@") if label else escape(names.mention(bot.workspace, sign, key))
        if sign == "!":
            return label if label and key.startswith("date") else "@" + (label or key.rpartition("^")[2]).lstrip("@")
        return f"{label} ({target})" if label and label not in target else target

    written = html.unescape(_MARKUP.sub(spell, "\n".join(dict.fromkeys(parts))))
    return joined([written, *(as_code(file["preview"]) for file in holder.get("files", []) if _is_whole(file))])


def _is_whole(file: Json) -> bool:
    """Whether the event holds all of a snippet, which then takes no scope to read."""
    if not (preview := file.get("preview")) or file.get("preview_is_truncated") or file.get("lines_more"):
        return False
    return file.get("mode") == "snippet" and file.get("size", 0) <= len(preview.encode(errors="ignore")) + 2


def _of_type(holder: Json, kind: str) -> list[Json]:
    return [block for block in holder.get("blocks", []) if block.get("type") == kind]


def _plain(blocks: list[Json]) -> list[Json]:
    return [block for block in blocks if block.get("type") not in ("rich_text", "table", "actions")]


def _table(block: Json) -> str:
    rows = ([" ".join(_rich(cell or {}).split()) for cell in row] for row in block.get("rows", []))
    return "\n".join(" | ".join(row) for row in rows)


def _rich(node: Json) -> str:
    """Rich text, or a table's cell, as mrkdwn."""
    return "".join(_rich_parts(node)).strip()


def _rich_parts(node: Json) -> Iterator[str]:
    if "elements" in node:
        for child in node["elements"]:
            yield from _rich_parts(child)
        yield "\n"
    elif markup := _RICH_MARKUP.get(node.get("type", "")):
        yield markup.format_map(node)
    else:
        yield escape(str(node.get("text", node.get("value", ""))))
