"""Step 9, and the one way out: every post, edit and deletion passes `deliver`."""

from datetime import timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from coverage.delivery import audience, outgoing, recheck, reminders, suggestions
from coverage.delivery.delivery import POLL_SECONDS
from coverage.intake import gateway, missed
from coverage.models import Action, ActionKind, Alert, Gate, Message, Outcome, Post
from coverage.policy.gates import Ruling
from coverage.runs import outcomes
from coverage.runs.timeline import note
from coverage.sessions import sessions
from integrations.channels.base import (
    Editable,
    Platform,
    Readable,
    Recognising,
    ThreadGone,
    UncertainPost,
)
from integrations.db.database import write
from integrations.db.prepared import prepared
from integrations.errors import ServiceError
from integrations.jobs import failures, jobs, live, outbox
from integrations.runtime import runtime
from integrations.text.secrets import mask

# How long a post whose answer never came may still turn up.
LANDING_SECONDS = 25
# Slack takes about one post a second in a channel, so a burst would use up its tries on waiting in line.
RATE_LIMIT_PATIENCE = timedelta(minutes=10)
MURPH = "murph"


def deliver(post_id: int) -> None:
    jobs.work(_posts, post_id, _attempt_patiently, _give_up)


def _posts() -> QuerySet[Post]:
    run = ("action__run__message", "action__run__session", "action__run__thread__channel")
    return Post.objects.select_related("thread__channel", *run)


def _attempt_patiently(lease: jobs.Lease[Post]) -> None:
    try:
        _attempt(lease)
    except ServiceError as error:
        if not error.wait or timezone.now() - lease.job.created_at > RATE_LIMIT_PATIENCE:
            raise
        lease.postpone(error.wait, attempts=lease.job.attempts - 1)


def _attempt(lease: jobs.Lease[Post]) -> None:
    post = lease.job
    platform = runtime.current().platform(post.thread.channel.workspace)
    if post.amends:
        return _revise(lease, post.amends, platform)
    if post.unsure or (_needs_reread(post) and not sessions.is_paused()):
        for message in missed.reread(post.thread, platform):
            if message.marker == post.marker.hex:
                return _confirm(post, message.key, platform)
        if post.unsure and (key := _unmarked_copy(post, platform)):
            return _confirm(post, key, platform)
        if post.state == Post.State.SENDING and isinstance(platform, Readable) and not post.private_to:
            return lease.postpone(LANDING_SECONDS, state=Post.State.MISSING, attempts=post.attempts - 1)
        lease.update(state=Post.State.PENDING)
        post = _posts().get(pk=post.pk)
    if sessions.is_paused():
        return _wait_out_pause(lease)
    if objection := _objection(post, platform):
        return _withdraw(lease, objection)
    return _send(lease, post, platform)


def _unmarked_copy(post: Post, platform: Platform) -> str:
    """The key of a message with this post's words that no other post accounts for."""
    if not isinstance(platform, Recognising):
        return ""
    keys = platform.find_unmarked(post.thread.address, outgoing.compose(post), post.created_at - gateway.CLOCK_SKEW)
    recorded = set(Post.objects.filter(key__in=keys).values_list("key", flat=True))
    return next((key for key in keys if key not in recorded), "")


def _needs_reread(post: Post) -> bool:
    if post.action:
        return recheck.needs_reread(post.action)
    return bool(post.thread.key) and _is_late(post)


def _is_late(post: Post) -> bool:
    return timezone.now() - post.created_at > recheck.FRESH


def _objection(post: Post, platform: Platform) -> Ruling | None:
    if post.action:
        return recheck.objection(post.action, platform)
    if post.expires_at and post.expires_at <= timezone.now():
        return Ruling(Outcome.ABSTAINED, "Its time had passed before it could be posted.", Gate.EXPIRED)
    suggestions.drop_if_barred(post, platform, afresh=_is_late(post))
    provenance = audience.Provenance.of_post(post)
    if ruling := audience.objection(provenance, post.thread.channel, platform, afresh=_is_late(post)):
        return ruling
    standing = post.thread.messages.filter(deleted=False, from_murph=False)
    return outcomes.GONE if post.thread.key and not standing.exists() else None


def _send(lease: jobs.Lease[Post], post: Post, platform: Platform) -> None:
    with write(durable=True):
        lease.update(state=Post.State.SENDING)
    try:
        key = platform.post(post.thread.address, outgoing.compose(post))
    except UncertainPost:
        raise
    except ThreadGone:
        return _withdraw(lease, outcomes.GONE)
    except ServiceError:
        lease.update(state=Post.State.PENDING)
        raise
    return _confirm(post, key, platform)


def _confirm(post: Post, key: str, platform: Platform) -> None:
    """Needs no lease: the first copy to be recorded stands, and a worker that froze mid-post deletes its own."""
    with write():
        if _unconfirmed.update(post.pk, key=key, state=Post.State.SENT, due_at=None, fence=F("fence") + 1):
            _record_sent(post, key)
            live.announce()
            return
    if not Post.objects.filter(pk=post.pk, key=key).exists():
        platform.delete(post.thread.address, key)


@prepared
def _unconfirmed(post_id: int) -> QuerySet[Post]:
    return Post.objects.filter(pk=post_id, key="")


@prepared
def _action(action_id: int) -> QuerySet[Action]:
    return Action.objects.filter(pk=action_id)


def _record_sent(post: Post, key: str) -> None:
    action, thread = post.action, post.thread
    text = action.text if action else suggestions.as_text(post)
    if thread.key:
        said = Message(channel_id=thread.channel_id, thread=thread, key=key, actor=MURPH, text=text, from_murph=True)
        said.signature = outgoing.signature(action) if action else ""
        Message.objects.bulk_create([said], ignore_conflicts=True)
        outbox.publish("post.sent", post=post.pk, workspace=thread.channel.workspace)
    if action:
        _action.update(action.pk, state=Action.State.SENT)
        note(action.run_id, "sent", message=key)
        if action.kind == ActionKind.REMIND:
            reminders.arm(action)
        outbox.publish("action.sent", action=action.pk, reviewed=bool(action.approved_by))
        outcomes.end(action.run, Ruling(Outcome.SENT, action.reason))


def _revise(lease: jobs.Lease[Post], original: Post, platform: Platform) -> None:
    """Edits and deletions are safe to repeat, so they need only keep their order. A pause never holds a deletion."""
    post = lease.job
    earlier = Post.objects.filter(Q(pk=original.pk) | Q(amends=original), pk__lt=post.pk, due_at__isnull=False)
    if earlier.exists() or (post.note and sessions.is_paused()):
        return lease.postpone(POLL_SECONDS, attempts=0)
    original.refresh_from_db()
    if not original.key:
        return lease.finish(error="The message was never posted.")
    if post.note:
        key = _edit(post, original, platform)
    else:
        platform.delete(post.thread.address, key := original.key)
    with write():
        lease.finish(state=Post.State.SENT)
        outbox.publish("post.changed", post=post.pk, workspace=post.thread.channel.workspace)
        Post.objects.filter(pk=original.pk).update(key=key)
        signature = outgoing.signature(original.action, corrected=True) if original.action else ""
        stored = post.thread.messages.filter(key=original.key)
        stored.update(key=key, text=post.note, signature=signature, deleted=not post.note)
    return None


def _edit(post: Post, original: Post, platform: Platform) -> str:
    if not isinstance(platform, Editable):
        raise ServiceError("This channel cannot edit a message.", retry=False)
    afresh = bool(original.action) or _is_late(post)
    if ruling := audience.objection(audience.Provenance.of_post(post), post.thread.channel, platform, afresh=afresh):
        raise ServiceError(f"{ruling.reason} It can only be retracted.", retry=False)
    return platform.edit(post.thread.address, original.key, outgoing.compose(post))


def _wait_out_pause(lease: jobs.Lease[Post]) -> None:
    action = lease.job.action
    if action and not action.approved_by:
        _withdraw(lease, Ruling(Outcome.QUEUED, "Murph was paused before the reply went out.", Gate.PAUSED))
    else:
        lease.postpone(POLL_SECONDS, attempts=0)


def _give_up(lease: jobs.Lease[Post], error: str) -> None:
    post = lease.job
    if post.unsure:
        reason = f"The message may or may not have been posted: look at the thread. {mask(error)}"
        ruling = Ruling(Outcome.QUEUED, reason, Gate.UNSURE_POST)
    else:
        verb = "changed" if post.amends_id else "posted"
        ruling = outcomes.failure(f"The message could not be {verb}. {mask(error)}")
    # A reply returns to the review queue and an alert goes by email. An edit, tried later, could undo a newer one.
    has_own_way = post.action or (post.amends_id and post.note) or Alert.objects.filter(post=post).exists()
    with write():
        if not has_own_way:
            failures.record(post, ruling.reason, what=f"A message for {post.thread.channel}")
        _withdraw(lease, ruling)


def _withdraw(lease: jobs.Lease[Post], ruling: Ruling) -> None:
    """Unless it is ruled out for good, the action goes to the review queue, where a person can send it again."""
    with write():
        lease.finish(error=ruling.reason)
        if ruling.outcome == Outcome.FAILED:
            outbox.publish("post.failed", post=lease.job.pk)
        if not (action := lease.job.action):
            return
        retired = ruling.outcome in (Outcome.ABSTAINED, Outcome.BLOCKED)
        state = Action.State.RETIRED if retired else Action.State.QUEUED
        changes = {"state": state, "reason": ruling.reason, "approved_by": "", "revision": F("revision") + 1}
        Action.objects.filter(pk=action.pk).update(**changes)
        note(action.run_id, "withdrawn", gate=ruling.gate, reason=ruling.reason)
        outbox.publish(f"action.{state}", action=action.pk)
        outcomes.end(action.run, ruling)
