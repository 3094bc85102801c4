"""Why a message got no reply, from its link."""

from dataclasses import dataclass

from django.db.models import Q

from coverage.models import BlindPeriod, Channel, Message, Session
from coverage.sessions import sessions
from integrations.channels import links
from integrations.channels.base import LinkedMessage
from integrations.errors import MurphError
from integrations.text.words import storable


@dataclass(frozen=True)
class Explanation:
    reason: str
    message: Message | None = None


def explain(link: str) -> Explanation:
    """Takes a link that Slack or Discord copied, or the id of a message in the web channel."""
    link = storable(link).strip().strip("<>")
    where = links.parse(link)
    channels = Channel.objects.filter(workspace__startswith=where.workspace if where else "web")
    if where and not where.may_name_thread:
        channels = channels.filter(key=where.channel)
    stored = Message.objects.filter(channel__in=channels, key=where.key if where else link)
    if message := stored.select_related("run__action", "channel").last():
        return Explanation(_fate(message), message)
    if not where:
        raise MurphError("That is not a link to a message. In Slack or Discord, open its menu and copy the link.")
    return Explanation(_why_unseen(where))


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


def _why_unseen(where: LinkedMessage) -> str:
    at, mine = where.sent_at, Q(workspace__startswith=where.workspace)
    if where.direct:
        return "That is a direct message, and Murph covers only channels."
    open_then = Session.objects.filter(
        mine, Q(stopped_at=None) | Q(stopped_at__gt=at), starts_at__lte=at, ends_at__gt=at
    )
    if not any(where.channel in sessions.channels_of(session) for session in open_then):
        return "Murph has no record of it, and no session covered that channel at the time."
    if blind := BlindPeriod.objects.filter(mine, started_at__lte=at, ended_at__gte=at).first():
        return f"Murph could not see the channel at the time. {blind.cause}"
    return "A session covered the channel, but the message never reached Murph. Check that the bot is in the channel."
