"""What was put to Murph during a pause is taken up when the pause ends."""

from datetime import timedelta

from django.db.models import Min, QuerySet
from django.utils import timezone

from coverage.intake import addressing, gateway, markers, missed
from coverage.models import Message, Thread
from integrations.db.database import write
from integrations.jobs import outbox
from integrations.runtime import runtime

TOPIC = "questions.held"
# An older question is left, as catching up leaves it.
LOOKBACK = timedelta(days=7)


def wake_threads() -> None:
    """Each has its own job, oldest first, so that one that cannot be read holds up no other."""
    with write():
        for each in _held().values("thread").annotate(first=Min("sent_at")).order_by("first"):
            outbox.publish(TOPIC, thread=each["thread"])


def take_up(thread_id: int) -> None:
    """Start the runs of those who still wait in a thread. Safe to repeat."""
    if not (thread := Thread.objects.filter(pk=thread_id).select_related("channel").first()):
        return
    found = missed.reread(thread, runtime.current().platform(thread.channel.workspace))
    with write(durable=True):
        Thread.objects.select_for_update(no_key=True).filter(pk=thread_id).first()
        waiting = [*filter(_still_waits, _held().filter(thread=thread_id).select_related("thread__channel"))]
        runs = [run for message in waiting if (run := gateway.decide_on(message, held=True))]
        markers.settle_handled(runs, found)


def _held() -> QuerySet[Message]:
    return Message.objects.filter(skip_reason=gateway.PAUSED, deleted=False, sent_at__gt=timezone.now() - LOOKBACK)


def _still_waits(message: Message) -> bool:
    asked_again = message.thread.runs.filter(message__actor=message.actor, message__sent_at__gt=message.sent_at)
    return not (asked_again.exists() or addressing.teammates_after(message).exists())
