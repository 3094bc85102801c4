"""Amending and retracting a reply that has gone out."""

from coverage.delivery import delivery
from coverage.delivery.delivery import failed_correction
from coverage.models import Action, Reminder
from integrations.channels.base import Link
from integrations.db.database import write
from integrations.errors import Conflict, MurphError, NotFound
from review.learning import answers
from review.models import Decision
from review.queue import decisions
from review.replies import reword, sendable


def amend(action_id: int, text: str, *, by: str, seen_revision: int, remember: bool = False) -> None:
    """With `remember` and the same text, this only saves the reply as an answer."""
    with write(durable=True):
        action = _lock(action_id, seen_revision)
        text, cited = sendable(text), action.citations
        changed = text != action.text.strip()
        posts = changed or bool(failed_correction(action))
        if not (posts or remember):
            raise MurphError("The text is the same as before.")
        if posts:
            _record(action, Decision.Verb.AMENDED, by)
            reword(action, text)
            action.save()
            links = dict.fromkeys(Link(each.label, each.url) for each in action.citations)
            delivery.amend(action.post, text, links=list(links))
        if remember or (changed and action.saved_answers.exists()):
            answers.remember(action, by=by, corrects=cited if changed else [])


def retract(action_id: int, *, by: str, seen_revision: int) -> None:
    with write(durable=True):
        action = _lock(action_id, seen_revision)
        _record(action, Decision.Verb.RETRACTED, by)
        action.state = Action.State.RETIRED
        action.save()
        # What is not fit to stand in the channel is not fit to be served again.
        action.saved_answers.all().delete()
        Reminder.objects.filter(action=action).delete()
        delivery.retract(action.post)


def is_correctable(action: Action) -> bool:
    """A retraction that the platform refused may be tried again."""
    return action.state == Action.State.SENT or bool(failed_correction(action))


def _lock(action_id: int, seen_revision: int) -> Action:
    if not (action := Action.objects.select_for_update(no_key=True).filter(pk=action_id).first()):
        raise NotFound(f"There is no reply {action_id}.")
    if not is_correctable(action):
        raise Conflict(f"This reply does not stand in the channel. {action.reason}")
    if action.revision != seen_revision:
        raise Conflict("Someone changed this reply since you looked. Read it again.")
    return action


def _record(action: Action, verb: Decision.Verb, by: str) -> None:
    # Each decision has a version of its own.
    action.revision += 1
    action.state, action.reason = Action.State.SENT, f"{verb.label} by {by}."
    decisions.record(action, verb, by)
