"""Slack's payloads as Murph's events."""

import html
import re
from dataclasses import replace
from datetime import UTC, datetime

from integrations.channels.base import Address, Audience, AudienceChanged, ChatEvent, ChatMessage, MessageChanged
from integrations.channels.slack.api import Bot, Json
from integrations.channels.slack.rendering import marker_of

AUDIENCE_EVENTS = ("channel_shared", "channel_unshared", "member_joined_channel", "member_left_channel")
EVENTS = ("message", "app_mention", *AUDIENCE_EVENTS)

_MARKUP = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")


def translate(envelope: Json, bot: Bot) -> ChatEvent:
    event, workspace = envelope["event"], f"slack:{bot.team}"
    channel = event["channel"]
    if event["type"] in AUDIENCE_EVENTS:
        return AudienceChanged(workspace, channel)
    if event.get("subtype") == "message_deleted":
        return MessageChanged(workspace, channel, event["deleted_ts"], None)
    if event.get("subtype") == "message_changed":
        changed = event["message"]
        text = None if is_tombstone(changed) else plain_text(changed, bot)
        return MessageChanged(workspace, channel, changed["ts"], text)
    message = chat_message(event, workspace, channel, bot)
    return replace(message, audience=Audience.EXTERNAL) if envelope.get("is_ext_shared_channel") else message


def chat_message(message: Json, workspace: str, channel: str, bot: Bot) -> ChatMessage:
    from_murph = message.get("user") == bot.user or message.get("bot_id") == bot.bot
    return ChatMessage(
        address=Address(workspace, channel, message.get("thread_ts") or message["ts"]),
        key=message["ts"],
        actor=message.get("user") or message.get("bot_id", ""),
        text=plain_text(message, bot),
        sent_at=datetime.fromtimestamp(float(message["ts"]), UTC),
        mentions_murph=bool(re.search(f"<@{bot.user}[>|]", message.get("text", ""))),
        from_bot=bool(message.get("bot_id")),
        from_murph=from_murph,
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

    return html.unescape(_MARKUP.sub(spell, message.get("text", ""))).strip()
