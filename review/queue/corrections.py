"""Amending and retracting a reply that has gone out."""

from coverage.delivery import delivery
from coverage.delivery.delivery import failed_correction
from coverage.models import Action, Post, Reminder
from integrations.channels.base import Link
from integrations.db.database import write
from integrations.errors import Conflict, MurphError, NotFound
from integrations.jobs import live
from review.learning import answers, passed_on
from review.learning.superseding import NO_CHOICE, Choice
from review.models import Decision
from review.queue import decisions
from review.replies import reword, sendable


def amend(
    action_id: int, text: str, *, by: str, seen_revision: int, remember: bool = False, replaces: Choice = NO_CHOICE
) -> None:
    """Change a reply where it stands. With `remember` and the same text, this only saves it as an answer."""
    with write(durable=True):
        action = _lock(action_id, seen_revision)
        text = sendable(text)
        changed = text != action.text.strip()
        posts = changed or bool(failed_correction(action))
        if not (posts or remember or (replaces and action.saved_answers.exists())):
            raise MurphError("The text is the same as before.")
        if posts:
            _record(action, Decision.Verb.AMENDED, by, remember=remember, replaces=replaces)
            reword(action, text)
            action.save()
            links = dict.fromkeys(Link(each.label, each.url) for each in action.citations)
            delivery.amend(action.post, text, links=list(links))
        # New words are saved once they have gone out, but an answer that is known to be wrong cannot wait for that.
        if not posts or action.saved_answers.exists():
            answers.remember(action, replaces, by=by)


def retract(action_id: int, *, by: str, seen_revision: int) -> None:
    with write(durable=True):
        action = _lock(action_id, seen_revision)
        _record(action, Decision.Verb.RETRACTED, by)
        action.state = Action.State.RETIRED
        action.save()
        # What is not fit to stand in the channel is not fit to be served again.
        action.saved_answers.all().delete()
        passed_on.withdraw(passed_on.of_reply(action.pk))
        Reminder.objects.filter(action=action).delete()
        delivery.retract(action.post)


def roll_back(change: Post) -> None:
    """Put a reply's record back to what its channel shows, after a refused amendment or retraction."""
    with write():
        action = Action.objects.select_for_update(no_key=True).filter(post=change.amends_id).first()
        if not action or Post.objects.filter(amends=change.amends_id, pk__gt=change.pk).exists():
            return
        if shown := change.thread.messages.filter(key=action.post.key, deleted=False).first():
            before = (each for each in action.decisions.order_by("-pk") if each.draft == shown.text)
            action.text, action.citations = shown.text, next((each.citations for each in before), action.citations)
        action.state, action.revision = Action.State.SENT, action.revision + 1
        action.reason = f"The {'amendment' if change.note else 'retraction'} did not go through."
        action.save()
        live.announce()


def refused_amendment(action: Action) -> str:
    """The text of the reply's latest amendment, if the platform refused it."""
    latest = Post.objects.filter(amends__action=action).order_by("pk").last()
    return latest.note if latest and latest.error else ""


def is_correctable(action: Action) -> bool:
    """Whether the reply stands in its channel, as it does after a retraction that the platform refused."""
    return action.state == Action.State.SENT or bool(failed_correction(action))


def _lock(action_id: int, seen_revision: int) -> Action:
    if not (action := Action.objects.select_for_update(no_key=True).filter(pk=action_id).first()):
        raise NotFound(f"There is no reply {action_id}.")
    if not is_correctable(action):
        raise Conflict(f"This reply does not stand in the channel. {action.reason}")
    if action.revision != seen_revision:
        raise Conflict("Someone changed this reply since you looked. Read it again.")
    return action


def _record(
    action: Action, verb: Decision.Verb, by: str, *, remember: bool = False, replaces: Choice = NO_CHOICE
) -> None:
    # Each decision has a version of its own.
    action.revision += 1
    action.state, action.reason = Action.State.SENT, f"{verb.label} by {by}."
    decisions.record(action, verb, by, remember=remember, replaces=replaces)
