"""Step 9, and the one way out: every post passes `deliver`."""

from django.db.models import F, QuerySet
from django.utils import timezone

from coverage import chat_state, outcomes, recheck, sessions
from coverage.models import Action, Message, Outcome, Post, Thread
from coverage.policy.gates import Ruling
from coverage.timeline import note
from integrations import jobs, outbox, runtime
from integrations.channels.base import Link, Outgoing, Platform, UncertainPost
from integrations.database import write
from integrations.errors import ServiceError
from integrations.secrets import mask

PAUSE_POLL_SECONDS = 5
MURPH = "murph"


def post_action(action: Action) -> None:
    Post.wake(Post.objects.create(thread_id=action.run.thread_id, action=action).pk)


def post_note(thread: Thread, text: str, *, private_to: str = "") -> None:
    """Say something of Murph's own, which holds nothing from a source."""
    Post.wake(Post.objects.create(thread=thread, note=text, private_to=private_to).pk)


def release(action: Action, *, by: str) -> None:
    """Send a queued action on a person's word. The caller holds its lock and its thread's."""
    action.state, action.approved_by, action.reason = Action.State.RELEASED, by, f"Approved by {by}."
    action.thread_revision = action.run.thread.revision
    action.save()
    # An earlier try keeps its marker and its state, so a post that did land is found and not repeated.
    again = {"due_at": timezone.now(), "attempts": 0, "error": ""}
    Post.wake(Post.objects.update_or_create(action=action, thread_id=action.run.thread_id, defaults=again)[0].pk)


def deliver(post_id: int) -> None:
    jobs.work(_posts(), post_id, _attempt, _give_up)


def _posts() -> QuerySet[Post]:
    return Post.objects.select_related("thread__channel", "action__run__message", "action__run__thread__channel")


def _attempt(lease: jobs.Lease[Post]) -> None:
    post = lease.job
    platform = runtime.current().platform(post.thread.channel.workspace)
    if post.state == Post.State.SENDING or (post.action and recheck.needs_reread(post.action)):
        for message in chat_state.reread(post.thread, platform):
            if message.marker == post.marker.hex:
                return _confirm(post, message.key, platform)
        lease.update(state=Post.State.PENDING)
        post = _posts().get(pk=post.pk)
    if sessions.is_paused():
        return _wait_out_pause(lease)
    if post.action and (objection := recheck.objection(post.action, platform)):
        return _withdraw(lease, objection)
    with write(durable=True):
        lease.update(state=Post.State.SENDING)
    try:
        key = platform.post(post.thread.address, _outgoing(post))
    except UncertainPost:
        raise
    except ServiceError:
        lease.update(state=Post.State.PENDING)
        raise
    return _confirm(post, key, platform)


def _outgoing(post: Post) -> Outgoing:
    if not post.action:
        return Outgoing(post.note, post.marker.hex, private_to=post.private_to)
    links = (Link(each["title"] or each["document"], each["url"]) for each in post.action.citations)
    return Outgoing(post.action.text, post.marker.hex, tuple(dict.fromkeys(links)))


def _confirm(post: Post, key: str, platform: Platform) -> None:
    """Needs no lease: the first copy to be recorded stands, and a worker that froze mid-post deletes its own."""
    with write():
        unconfirmed = Post.objects.filter(pk=post.pk, key="")
        if unconfirmed.update(key=key, state=Post.State.SENT, due_at=None, fence=F("fence") + 1):
            _record_sent(post, key)
            return
    if not Post.objects.filter(pk=post.pk, key=key).exists():
        platform.delete(post.thread.address, key)


def _record_sent(post: Post, key: str) -> None:
    action, thread = post.action, post.thread
    text = action.text if action else post.note
    said = Message(channel_id=thread.channel_id, thread=thread, key=key, actor=MURPH, text=text, from_murph=True)
    Message.objects.bulk_create([said], ignore_conflicts=True)
    if action:
        Action.objects.filter(pk=action.pk).update(state=Action.State.SENT)
        note(action.run_id, "sent", message=key)
        outbox.publish("action.sent", action=action.pk)
        outcomes.end(action.run, Ruling(Outcome.SENT, action.reason))


def _wait_out_pause(lease: jobs.Lease[Post]) -> None:
    action = lease.job.action
    if action and not action.approved_by:
        _withdraw(lease, Ruling(Outcome.QUEUED, "Murph was paused before the reply went out.", "paused"))
    else:
        lease.postpone(PAUSE_POLL_SECONDS, attempts=0)


def _give_up(lease: jobs.Lease[Post], error: str) -> None:
    if lease.job.state == Post.State.SENDING:
        reason = f"The reply may or may not have been posted: look at the thread. {mask(error)}"
        _withdraw(lease, Ruling(Outcome.QUEUED, reason, "unsure_post"))
    else:
        _withdraw(lease, outcomes.failure(f"The reply could not be posted. {mask(error)}"))


def _withdraw(lease: jobs.Lease[Post], ruling: Ruling) -> None:
    """Unless it is ruled out for good, the action goes to the review queue, where a person can send it again."""
    with write():
        lease.finish(error=ruling.reason)
        if not (action := lease.job.action):
            return
        retired = ruling.outcome in (Outcome.ABSTAINED, Outcome.BLOCKED)
        state = Action.State.RETIRED if retired else Action.State.QUEUED
        changes = {"state": state, "reason": ruling.reason, "approved_by": "", "revision": F("revision") + 1}
        Action.objects.filter(pk=action.pk).update(**changes)
        note(action.run_id, "withdrawn", gate=ruling.gate, reason=ruling.reason)
        outbox.publish(f"action.{state}", action=action.pk)
        outcomes.end(action.run, ruling)
