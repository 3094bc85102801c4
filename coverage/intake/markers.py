"""A reply's marker names its question, so the chat itself shows what Murph has answered, whatever a restore undid."""

from uuid import UUID, uuid4, uuid5

from django.db.models import Q

from coverage.models import Gate, Message, Outcome, Post, Run
from coverage.policy.gates import Ruling
from coverage.runs import outcomes
from integrations.channels.base import ChatMessage

_REPLIES = UUID("7d0f3c1e-52b6-4a39-9e84-1c6a0b5d27f8")

ANSWERED = Ruling(Outcome.ABSTAINED, "Murph's reply is already in the thread.", Gate.ANSWERED)
SPOKEN_TO = outcomes.failure(
    "Murph has posted in the thread since this question, and has no record of it, as after a restore. "
    "Look at the thread before you retry."
)


def of_reply(run: Run) -> UUID:
    # Murph numbers these itself, and would use a number again after a restore.
    if run.message.origin == Message.Origin.BUTTON:
        return uuid4()
    channel = run.thread.channel
    return uuid5(_REPLIES, f"{channel.workspace}\n{channel.key}\n{run.message.key}")


def settle_handled(run_ids: list[int], found: list[ChatMessage]) -> None:
    """End, without a word to anyone, the new runs whose questions Murph has met before.

    Call this in the transaction that made them. `found` is what the platform has of their threads.
    """
    if not (run_ids and (own := [each for each in found if each.from_murph])):
        return
    markers = {each.marker for each in own}
    runs = list(Run.objects.filter(pk__in=run_ids, fence=0).select_related("message", "thread__channel").order_by("pk"))
    answered = [run for run in runs if of_reply(run).hex in markers]
    for run in runs:
        # A reply also answers what its asker wrote just before.
        if any(run.pk <= each.pk and _asker(run) == _asker(each) for each in answered):
            outcomes.end_unannounced(run.pk, ANSWERED)
        elif _spoken_to(run, own):
            outcomes.end_unannounced(run.pk, SPOKEN_TO)


def _asker(run: Run) -> tuple[int, str]:
    return run.thread_id, run.message.actor


def _spoken_to(run: Run, own: list[ChatMessage]) -> bool:
    """By a note, such as that a person will look. Murph would say it again."""
    asked_at = run.message.sent_at
    if not any(each.address.thread == run.thread.key and each.sent_at > asked_at for each in own):
        return False
    recent = Q(created_at__gt=asked_at) | Q(due_at__isnull=False)
    recorded = run.thread.messages.filter(from_murph=True, sent_at__gt=asked_at)
    return not (Post.objects.filter(recent, thread=run.thread_id).exists() or recorded.exists())
