"""Approving, rejecting and retiring. The desk, the API, the CLI and chat buttons all come here."""

from django.db.models import QuerySet

from coverage.delivery import delivery
from coverage.models import Action, Thread
from coverage.runs import timeline
from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import Conflict, NotFound
from integrations.jobs import outbox
from review.learning.superseding import NO_CHOICE, Choice
from review.models import Closure, Decision, DeskItem
from review.replies import reword, sendable


def waiting() -> QuerySet[Action]:
    """The drafts in the review queue, oldest first."""
    queued = Action.objects.filter(state=Action.State.QUEUED)
    return queued.select_related("run__message", "run__thread__channel").order_by("pk")


def approve(
    action_id: int,
    *,
    by: str,
    seen_version: int,
    text: str | None = None,
    remember: bool = False,
    replaces: Choice = NO_CHOICE,
) -> Decision:
    with write(durable=True):
        action = lock(action_id, seen_version, by=by)
        text = sendable(action.text if text is None else text)
        edited = text != action.text.strip()
        verb = Decision.Verb.EDITED if edited else Decision.Verb.APPROVED
        decision = record(action, verb, by, remember=remember, replaces=replaces)
        action.citations = [citation for citation in action.citations if not citation.stale]
        if edited:
            reword(action, text)
        delivery.release(action, by=by)
    return decision


def reject(action_id: int, *, by: str, seen_version: int) -> Decision:
    return _drop(action_id, seen_version, Action.State.REJECTED, by)


def retire(action_id: int, *, by: str, seen_version: int) -> Decision:
    """Drop a draft that is no longer needed. Unlike a rejection, this says nothing of how good it was."""
    return _drop(action_id, seen_version, Action.State.RETIRED, by)


def lock(action_id: int, seen_version: int, *, by: str) -> Action:
    """The action, if it waits as its reviewer saw it and nobody else has it. Call this inside a transaction."""
    if not (action := Action.objects.select_for_update(no_key=True).filter(pk=action_id).first()):
        raise NotFound(f"There is no review {action_id}.")
    if action.state != Action.State.QUEUED:
        raise Conflict(f"This draft is no longer waiting. {action.reason}")
    item = DeskItem.objects.filter(pk=action_id).defer("vector").first()
    if item and item.order:
        raise Conflict(f"{item.ordered_by} has just chosen to {item.order} this draft.")
    if item and item.holder not in ("", by):
        raise Conflict(f"{item.holder} has this draft open at the review desk. Take it over first.")
    action.run.thread = Thread.objects.select_for_update(no_key=True).get(pk=action.run.thread_id)
    # A decision covers the words and the thread that the reviewer saw.
    if action.version != seen_version:
        raise Conflict("The draft or its thread changed since you looked. Read it again.")
    return action


def record(
    action: Action, verb: Decision.Verb, by: str, *, remember: bool = False, replaces: Choice = NO_CHOICE
) -> Decision:
    decision = Decision.objects.create(
        action=action,
        version=action.version,
        verb=verb,
        by=by,
        draft=action.text,
        citations=action.citations,
        remember=remember,
        replaces=dict(replaces),
    )
    Closure.objects.filter(run=action.run_id).delete()
    timeline.note(action.run_id, "reviewed", verb=verb, by=by)
    audit.record(by, verb, action)
    outbox.publish("review.decided", decision=decision.pk)
    return decision


def _drop(action_id: int, seen_version: int, state: Action.State, by: str) -> Decision:
    with write(durable=True):
        action = lock(action_id, seen_version, by=by)
        action.state, action.reason = state, f"{state.label} by {by}."
        action.save()
        return record(action, Decision.Verb(state.value), by)
