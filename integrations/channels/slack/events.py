"""Slack's payloads as Murph's events."""

import html
import re
from dataclasses import replace
from datetime import UTC, datetime

from integrations.channels.base import Address, Audience, AudienceChanged, ChatEvent, ChatMessage, MessageChanged
from integrations.channels.payloads import texts_in
from integrations.channels.slack.api import Bot, Json
from integrations.channels.slack.rendering import marker_of

AUDIENCE_EVENTS = ("channel_shared", "channel_unshared", "member_joined_channel", "member_left_channel")
EVENTS = ("message", "app_mention", *AUDIENCE_EVENTS)
# Slack writes these in a person's name: a join, a new topic, a pin. Any other subtype is speech.
NOTICES = ("channel_", "group_", "pinned_", "unpinned_", "reminder_", "bot_", "huddle_")
SLACKBOT = "USLACKBOT"

_MENTION = re.compile(r"<(?:@|!subteam\^|!(?=here|channel|everyone))(\w+)[>|]")
_MARKUP = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")


def translate(envelope: Json, bot: Bot) -> ChatEvent:
    event = envelope["event"]
    channel, subtype = event["channel"], event.get("subtype", "")
    if event["type"] in AUDIENCE_EVENTS or subtype.startswith("channel_convert_"):
        return AudienceChanged(bot.workspace, channel)
    if subtype == "message_deleted":
        return MessageChanged(bot.workspace, channel, event["deleted_ts"], None)
    if subtype in ("message_changed", "message_replied"):
        changed = event["message"]
        text = None if is_tombstone(changed) else plain_text(changed, bot)
        return MessageChanged(bot.workspace, channel, changed.get("ts") or event["previous_message"]["ts"], text)
    message = chat_message(event, channel, bot)
    if event.get("channel_type") == "im":
        return replace(message, direct=True)
    return replace(message, audience=Audience.EXTERNAL) if envelope.get("is_ext_shared_channel") else message


def chat_message(message: Json, channel: str, bot: Bot) -> ChatMessage:
    from_murph = message.get("user") == bot.user or message.get("bot_id") == bot.bot
    return ChatMessage(
        address=Address(bot.workspace, channel, message.get("thread_ts") or message["ts"]),
        key=message["ts"],
        actor=message.get("user") or message.get("bot_id", ""),
        text=plain_text(message, bot),
        sent_at=datetime.fromtimestamp(float(message["ts"]), UTC),
        mentions_murph=bool(re.search(f"<@{bot.user}[>|]", message.get("text", ""))),
        from_bot=_is_automatic(message),
        from_murph=from_murph,
        mentioned=tuple(key for key in _MENTION.findall(message.get("text", "")) if key != bot.user),
        marker=marker_of(message) if from_murph else "",
    )


def is_tombstone(message: Json) -> bool:
    """What is left of a deleted message that has replies."""
    return message.get("subtype") == "tombstone"


def plain_text(message: Json, bot: Bot) -> str:
    def spell(markup: re.Match[str]) -> str:
        target, label = markup.groups()
        if target == f"@{bot.user}":
            return ""
        if target[0] in "@#!":
            return target[0].replace("!", "@") + (label or target[1:]).lstrip("@")
        return f"{label} ({target})" if label and label not in target else target

    parts = [message.get("text", "")]
    # A person's attachments are unfurls, which come later and are no edit. Rich text only repeats `text`.
    if _is_automatic(message):
        blocks = [block for block in message.get("blocks", []) if block["type"] not in ("rich_text", "actions")]
        parts += texts_in([*blocks, *message.get("attachments", [])])
    return html.unescape(_MARKUP.sub(spell, "\n".join(dict.fromkeys(parts)))).strip()


def _is_automatic(message: Json) -> bool:
    is_notice = message.get("subtype", "").startswith(NOTICES)
    return bool(is_notice or message.get("bot_id") or message.get("user") == SLACKBOT)
