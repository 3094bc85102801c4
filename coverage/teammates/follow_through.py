"""What follows when a question is left without a reply: the alert, the hand-over, and the word to its asker."""

from coverage.chat import notes
from coverage.models import Outcome
from coverage.teammates import handoffs, urgent


def after_outcome(run_id: int) -> None:
    """Follow up on a run's outcome. It is safe to repeat."""
    if not (run := notes.load(run_id)):
        return
    alerted = urgent.alert(run)
    if run.outcome not in ("", Outcome.SENT):
        notes.post(notes.on_outcome(run, notes.Helper.of(handoffs.start(run)), alerted=alerted))


def after_review(run_id: int) -> None:
    """For a draft that was sent, rejected or retired. Safe to repeat."""
    if run := notes.load(run_id):
        handoffs.settle(run.thread_id)
        notes.post(notes.on_dropped_draft(run, notes.Helper.of(run.handoff)))
