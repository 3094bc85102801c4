"""A retracted reply leaves no marker in its thread, so the chat cannot tell a restored Murph to leave it unsaid."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import F, QuerySet

from coverage.models import Action, Channel, Message, Reminder, Thread
from review.models import Decision, SavedAnswer

RETRACTED = "Murph's reply to it was retracted, after the backup that was restored."


class Retraction(NamedTuple):
    """Where the reply's question is, and who asked it when."""

    workspace: str
    channel: str
    thread: str
    key: str
    actor: str
    sent_at: datetime


def since(moment: datetime) -> QuerySet[Message, Any]:
    retracted = Decision.objects.filter(verb=Decision.Verb.RETRACTED, at__gt=moment, action__state=Action.State.RETIRED)
    questions = Message.objects.filter(run__action__in=retracted.values("action")).exclude(origin=Message.Origin.BUTTON)
    return questions.values_list("channel__workspace", "channel__key", "thread__key", "key", "actor", "sent_at")


def uphold(retraction: Retraction) -> None:
    """Retracts the reply again, in the caller's transaction. Catching up gives a stored question no run."""
    channel, _ = Channel.objects.get_or_create(workspace=retraction.workspace, key=retraction.channel)
    thread, _ = Thread.objects.get_or_create(channel=channel, key=retraction.thread)
    fields = {"thread": thread, "actor": retraction.actor, "sent_at": retraction.sent_at, "mentions_murph": True}
    question, _ = Message.objects.get_or_create(
        channel=channel, key=retraction.key, defaults=fields | {"skip_reason": RETRACTED}
    )
    replies = Action.objects.filter(run__message=question, state=Action.State.SENT)
    SavedAnswer.objects.filter(origin__in=replies).delete()
    Reminder.objects.filter(action__in=replies).delete()
    Message.objects.filter(thread=thread, key__in=replies.values("post__key")).update(text="", deleted=True)
    replies.update(state=Action.State.RETIRED, reason=RETRACTED, revision=F("revision") + 1)
