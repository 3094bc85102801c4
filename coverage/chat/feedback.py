"""What readers think of a reply. A complaint becomes a run of its own, which waits for a person."""

from coverage.models import Action, ActionKind, Feedback, Gate, Message, Outcome, Run, Thread
from coverage.policy.case import Case
from coverage.policy.gates import Ruling
from coverage.runs import outcomes, timeline
from integrations.channels.base import Answer, Interaction
from integrations.db.database import write
from integrations.errors import Conflict, NotFound
from integrations.jobs import outbox

COMPLAINTS = {
    Feedback.Kind.WRONG: "Murph's reply was marked as wrong.",
    Feedback.Kind.NEEDS_PERSON: "A person was asked for, after Murph's reply.",
}


def give(run_id: int, actor: str, kind: Feedback.Kind, *, workspace: str) -> Feedback:
    """A person has one opinion of a reply, which they can change. It calls for a person at most once."""
    with write(durable=True):
        if not (run := Run.objects.filter(pk=run_id, thread__channel__workspace=workspace).first()):
            raise NotFound(f"There is no run {run_id} in {workspace}.")
        run.thread = Thread.objects.select_for_update(no_key=True).get(pk=run.thread_id)
        if not Action.objects.filter(run=run, state=Action.State.SENT).exists():
            raise Conflict("That run has no reply to judge.")
        if not run.feedback.filter(actor=actor, kind=kind).exists():
            timeline.note(run.pk, "feedback", opinion=kind)
        feedback, _ = Feedback.objects.update_or_create(run=run, actor=actor, defaults={"kind": kind})
        if kind in COMPLAINTS and not feedback.follow_up_id:
            waiting = Run.objects.filter(complaints__run=run, action__state=Action.State.QUEUED)
            feedback.follow_up = waiting.first() or _follow_up(feedback, run, COMPLAINTS[kind])
            feedback.save()
    return feedback


def on_click(click: Interaction) -> Answer:
    kind = Feedback.Kind(click.action.partition(".")[2])
    give(int(click.value), click.actor, kind, workspace=click.workspace)
    return Answer("Thank you. A person will look at this." if kind in COMPLAINTS else "Thank you.")


def _follow_up(feedback: Feedback, judged: Run, complaint: str) -> Run:
    thread = judged.thread
    message = Message.objects.create(
        channel_id=thread.channel_id,
        thread=thread,
        key=f"feedback-{feedback.pk}",
        actor=feedback.actor,
        text=complaint,
        origin=Message.Origin.BUTTON,
    )
    case = Case(question=complaint).model_dump(mode="json")
    run = Run.objects.create(message=message, thread=thread, session_id=judged.session_id, case=case, due_at=None)
    ruling = Ruling(Outcome.QUEUED, f"{complaint} Write the follow-up, or reject this to close it.", Gate.FEEDBACK)
    action = Action.objects.create(
        run=run,
        kind=ActionKind.ABSTAIN,
        state=Action.State.QUEUED,
        reason=ruling.reason,
        thread_revision=thread.revision,
    )
    timeline.note(run.pk, "decided", outcome=ruling.outcome, gate=ruling.gate, reason=ruling.reason, about=judged.pk)
    outbox.publish("action.queued", action=action.pk)
    outcomes.end(run, ruling)
    return run
