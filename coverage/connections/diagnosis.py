"""Why a message got no reply, from its link."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from django.db.models import Q

from coverage.models import BlindPeriod, Channel, Message, Session
from coverage.sessions import sessions
from integrations.errors import MurphError
from integrations.text.words import storable

_SLACK = re.compile(r"slack\.com/archives/(\w+)/p(\d{10})(\d{6})")
_DISCORD = re.compile(r"discord(?:app)?\.com/channels/(\d{1,20}|@me)/(\d{1,20})/(\d{1,19})\b")
DISCORD_EPOCH_MS = 1_420_070_400_000


@dataclass(frozen=True)
class Whereabouts:
    # A workspace, or the start of one.
    workspace: str
    channel: str
    key: str
    sent_at: datetime


@dataclass(frozen=True)
class Diagnosis:
    reason: str
    message: Message | None = None


def explain(link: str) -> Diagnosis:
    """Takes a link that Slack or Discord copied, or the id of a message in the web channel."""
    link = storable(link).strip().strip("<>")
    where = _parse(link)
    channels = Channel.objects.filter(workspace__startswith=where.workspace if where else "web")
    if where and where.workspace == "slack:":  # In Discord, a link may name a thread in place of its channel.
        channels = channels.filter(key=where.channel)
    stored = Message.objects.filter(channel__in=channels, key=where.key if where else link)
    if message := stored.select_related("run__action", "channel").last():
        return Diagnosis(_fate(message), message)
    if not where:
        raise MurphError("That is not a link to a message. In Slack or Discord, open its menu and copy the link.")
    return Diagnosis(_why_unseen(where))


def _parse(link: str) -> Whereabouts | None:
    if found := _SLACK.search(link):
        channel, seconds, micros = found.groups()
        return Whereabouts("slack:", channel, f"{seconds}.{micros}", datetime.fromtimestamp(int(seconds), UTC))
    if found := _DISCORD.search(link):
        guild, channel, key = found.groups()
        sent_at = datetime.fromtimestamp(((int(key) >> 22) + DISCORD_EPOCH_MS) / 1000, UTC)
        return Whereabouts(f"discord:{guild}", channel, key, sent_at)
    return None


def _fate(message: Message) -> str:
    if not (run := getattr(message, "run", None)):
        return "That is one of Murph's own messages." if message.from_murph else message.skip_reason
    if not run.outcome:
        return "Murph is still working on it."
    action = getattr(run, "action", None)
    match action and action.state:
        case "sent":
            return "Murph did reply."
        case "queued":
            return f"A draft is waiting for review. {action and action.reason}"
        case "released":
            return "The reply is approved, and on its way."
    return str((action or run).reason)


def _why_unseen(where: Whereabouts) -> str:
    at, mine = where.sent_at, Q(workspace__startswith=where.workspace)
    if where.workspace == "discord:@me" or where.channel.startswith("D"):
        return "That is a direct message, and Murph covers only channels."
    open_then = Session.objects.filter(
        mine, Q(stopped_at=None) | Q(stopped_at__gt=at), starts_at__lte=at, ends_at__gt=at
    )
    if not any(where.channel in sessions.channels_of(session) for session in open_then):
        return "Murph has no record of it, and no session covered that channel at the time."
    if blind := BlindPeriod.objects.filter(mine, started_at__lte=at, ended_at__gte=at).first():
        return f"Murph could not see the channel at the time. {blind.cause}"
    return "A session covered the channel, but the message never reached Murph. Check that the bot is in the channel."
