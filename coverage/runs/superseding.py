"""A run answers the messages that it superseded, or gives them back."""

from django.db.models import QuerySet
from django.utils import timezone

from coverage.models import Action, Gate, Message, Run
from coverage.runs import timeline


def taken_over(run: Run) -> QuerySet[Message]:
    """The messages that a run superseded and so answers, oldest first, however long the thread has grown since."""
    return Message.objects.filter(run__superseded_by=run, run__gate=Gate.SUPERSEDED, deleted=False)


def give_back(run: Run) -> None:
    """When a follow-up is turned away, the question before it is still owed an answer. Call this in a transaction."""
    if not (owed := list(taken_over(run).values_list("run", flat=True))):
        return
    *earlier, newest = sorted(owed)
    Action.objects.filter(run=newest).delete()
    reopened = {"outcome": "", "gate": "", "reason": "", "ended_at": None, "superseded_by": None, "attempts": 0}
    Run.objects.filter(pk=newest).update(due_at=timezone.now(), **reopened)
    Run.objects.filter(pk__in=earlier).update(superseded_by=newest)
    timeline.note(newest, "retried", by="Murph, since the follow-up was turned away")
    Run.wake(newest)
