"""What Murph says when it is not answering."""

from datetime import UTC, datetime

from django.utils import timezone

from coverage.delivery import delivery, outgoing
from coverage.models import Action, Gate, Message, Run
from coverage.policy.profiles import policy_for
from coverage.sessions import sessions
from integrations.channels.base import Personal
from integrations.runtime import runtime

# After these, a person is already there, or the reply itself may be.
NO_HOLDING_NOTE = (Gate.THREAD, Gate.TEAMMATE, Gate.PAUSED, Gate.UNSURE_POST)
NOT_IN_PRIVATE = "I'm Murph, a bot. I don't answer direct messages: mention me in a channel that I cover."


def send_holding_note(run_id: int) -> None:
    """Once for each asker in a thread."""
    waiting = Run.objects.filter(pk=run_id, action__state=Action.State.QUEUED).exclude(gate__in=NO_HOLDING_NOTE)
    if not (run := waiting.select_related("message", "thread__channel", "session").first()):
        return
    channel, once = run.thread.channel, f"holding:{run.message.actor}"
    covering = sessions.covering(channel.workspace, channel.key)
    if not policy_for(covering or [run.session]).holding_note or run.thread.posts.filter(once=once).exists():
        return
    text = f"{outgoing.introduction(run.session)} A person will look at this."
    if run.session in covering:
        back = local_time(channel.workspace, run.message.actor, run.session.ends_at)
        text += f" Expect {run.session.away or 'the team'} back on {back}."
    delivery.post_note(run.thread, text, once=once)


def decline_direct_message(message_id: int) -> None:
    if message := Message.objects.filter(pk=message_id).select_related("channel").first():
        delivery.post_note(
            delivery.direct(message.channel.workspace, message.actor),
            NOT_IN_PRIVATE,
            once=f"direct:{timezone.now():%F}",
        )


def local_time(workspace: str, actor: str, moment: datetime) -> str:
    if isinstance(platform := runtime.current().platform(workspace), Personal):
        return platform.local_time(workspace, actor, moment)
    return f"{moment.astimezone(UTC):%a %-d %b %H:%M} UTC"
