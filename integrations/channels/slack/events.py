"""Slack's payloads as Murph's events."""

from dataclasses import replace
from datetime import UTC, datetime

from integrations.channels.base import Address, Audience, AudienceChanged, ChatEvent, ChatMessage, MessageChanged
from integrations.channels.slack import content
from integrations.channels.slack.api import Bot, Json
from integrations.channels.slack.rendering import marker_of

AUDIENCE_EVENTS = ("channel_shared", "channel_unshared", "member_joined_channel", "member_left_channel")
EVENTS = ("message", "app_mention", *AUDIENCE_EVENTS)


def translate(envelope: Json, bot: Bot) -> list[ChatEvent]:
    event = envelope["event"]
    channel, subtype = event["channel"], event.get("subtype", "")
    if event["type"] in AUDIENCE_EVENTS or subtype.startswith("channel_convert_"):
        return [AudienceChanged(bot.workspace, channel)]
    if subtype == "message_deleted":
        return [MessageChanged(bot.workspace, channel, event["deleted_ts"], None)]
    if subtype not in ("message_changed", "message_replied"):
        return [_in_its_channel(chat_message(event, channel, bot), envelope)]
    changed = event["message"] | {"ts": event["message"].get("ts") or event["previous_message"]["ts"]}
    if is_tombstone(changed):
        return [MessageChanged(bot.workspace, channel, changed["ts"], None)]
    return _in_its_channel(chat_message(changed, channel, bot), envelope).as_edit()


def chat_message(message: Json, channel: str, bot: Bot) -> ChatMessage:
    from_murph = message.get("user") == bot.user or message.get("bot_id") == bot.bot
    mentions, edited = content.mentions_in(message), message.get("edited", {}).get("ts")
    return ChatMessage(
        address=Address(bot.workspace, channel, message.get("thread_ts") or message["ts"]),
        key=message["ts"],
        actor=message.get("user") or message.get("bot_id", ""),
        text=content.text_of(message, bot),
        sent_at=_moment(message["ts"]),
        mentions_murph=bot.user in mentions,
        from_bot=content.is_automatic(message),
        from_murph=from_murph,
        marker=marker_of(message) if from_murph else "",
        mentioned=tuple(key for key in mentions if key != bot.user),
        actor_names=() if message.get("user") else _app_names(message),
        files=content.files_of(message),
        edited_at=_moment(edited) if edited else None,
    )


def is_tombstone(message: Json) -> bool:
    """What is left of a deleted message that has replies."""
    return message.get("subtype") == "tombstone"


def _in_its_channel(message: ChatMessage, envelope: Json) -> ChatMessage:
    if envelope["event"].get("channel_type") == "im":
        return replace(message, direct=True)
    return replace(message, audience=Audience.EXTERNAL) if envelope.get("is_ext_shared_channel") else message


def _app_names(message: Json) -> tuple[str, ...]:
    return tuple(filter(None, [message.get("bot_profile", {}).get("name"), message.get("username")]))


def _moment(ts: str) -> datetime:
    return datetime.fromtimestamp(float(ts), UTC)
