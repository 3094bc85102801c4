"""What follows when a question is left without a reply: the alert, the handoff, and the word to its asker."""

from datetime import datetime

from coverage.chat import notes
from coverage.models import Action, Gate, Outcome, Run
from coverage.teammates import handoffs, urgent


def after_outcome(run_id: int) -> None:
    """Follow up on a run's outcome. It is safe to repeat."""
    if not (run := notes.load(run_id)):
        return
    alerts = urgent.alert(run)
    if run.outcome not in ("", Outcome.SENT):
        notes.post(notes.on_outcome(run, notes.Helper.of(handoffs.start(run)), alerts=alerts))


def after_review(run_id: int) -> None:
    """For a draft that was sent, rejected or retired. Safe to repeat."""
    if run := notes.load(run_id):
        handoffs.settle(run.thread_id)
        notes.post(notes.on_dropped_draft(run, notes.Helper.of(run.handoff)))


def after_pause(began: datetime) -> None:
    """Follow up on the replies that a pause stopped, and that still wait for review. Safe to repeat."""
    stopped = Run.objects.filter(gate=Gate.PAUSED, ended_at__gte=began, action__state=Action.State.QUEUED)
    for run_id in stopped.order_by("pk").values_list("pk", flat=True):
        after_outcome(run_id)


def after_closing(run_id: int) -> None:
    """Tell the asker of an unanswered question that a person has closed it. Safe to repeat."""
    if run := notes.load(run_id):
        notes.post(notes.on_closed(run))
