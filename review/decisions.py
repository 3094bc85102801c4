"""Approving and rejecting. The admin, the API and the CLI all come here."""

from django.db.models import QuerySet

from coverage import delivery, timeline
from coverage.grounding.specifics import missing_from
from coverage.models import Action, ActionKind, Thread
from integrations import audit, outbox
from integrations.database import write
from integrations.errors import Conflict, MurphError, NotFound
from integrations.secrets import holds_secret
from integrations.words import storable
from review.models import Decision

MAX_REPLY_CHARACTERS = 12_000


def waiting() -> QuerySet[Action]:
    """Oldest first."""
    queued = Action.objects.filter(state=Action.State.QUEUED)
    return queued.select_related("run__message", "run__thread__channel").order_by("pk")


def approve(action_id: int, *, by: str, seen_version: int, text: str | None = None) -> Decision:
    with write(durable=True):
        action = _lock(action_id, seen_version)
        text = _sendable(action.text if text is None else text)
        edited = text != action.text.strip()
        decision = _record(action, Decision.Verb.EDITED if edited else Decision.Verb.APPROVED, by)
        if edited:
            _edit(action, text)
        delivery.release(action, by=by)
    return decision


def reject(action_id: int, *, by: str, seen_version: int) -> Decision:
    with write(durable=True):
        action = _lock(action_id, seen_version)
        action.state, action.reason = Action.State.REJECTED, f"Rejected by {by}."
        action.save()
        return _record(action, Decision.Verb.REJECTED, by)


def _lock(action_id: int, seen_version: int) -> Action:
    if not (action := Action.objects.select_for_update(no_key=True).filter(pk=action_id).first()):
        raise NotFound(f"There is no review {action_id}.")
    if action.state != Action.State.QUEUED:
        raise Conflict(f"This draft is no longer waiting. {action.reason}")
    action.run.thread = Thread.objects.select_for_update(no_key=True).get(pk=action.run.thread_id)
    # A decision covers the words and the thread that the reviewer saw.
    if action.version != seen_version:
        raise Conflict("The draft or its thread changed since you looked. Read it again.")
    return action


def _sendable(text: str) -> str:
    text = storable(text).replace("\r\n", "\n").strip()
    if not text:
        raise MurphError("The reply is empty. Write one, or reject it.")
    if len(text) > MAX_REPLY_CHARACTERS:
        raise MurphError(f"A reply may have {MAX_REPLY_CHARACTERS:,} characters; this has {len(text):,}.")
    if holds_secret(text):
        raise MurphError("The reply holds what looks like a credential. Take it out.")
    return text


def _edit(action: Action, text: str) -> None:
    action.text = text
    action.revision += 1
    if action.kind == ActionKind.ABSTAIN:
        action.kind = ActionKind.REPLY
    # A source must not be cited for a figure that the reviewer changed.
    if missing_from("\n".join(citation["quote"] for citation in action.citations), text):
        action.citations = []


def _record(action: Action, verb: Decision.Verb, by: str) -> Decision:
    decision = Decision.objects.create(action=action, version=action.version, verb=verb, by=by, draft=action.text)
    timeline.note(action.run_id, "reviewed", verb=verb, by=by)
    audit.record(by, verb, action)
    outbox.publish("review.decided", decision=decision.pk)
    return decision
