"""How a run ends."""

import logging

from django.db.models import F, QuerySet
from django.utils import timezone

from coverage.models import Gate, Outcome, Run
from coverage.policy.gates import Ruling
from coverage.runs import timeline
from integrations.db.prepared import prepared
from integrations.jobs import outbox

logger = logging.getLogger(__name__)

GONE = Ruling(Outcome.ABSTAINED, "The question was deleted.", Gate.DELETED)
SUPERSEDED = Ruling(
    Outcome.ABSTAINED, "The asker wrote again, and the next run answers both messages.", Gate.SUPERSEDED
)


def end(run: Run, ruling: Ruling) -> None:
    """Record the outcome, once, and let the thread's next run start. Call this inside a transaction."""
    fields = {"outcome": ruling.outcome, "gate": ruling.gate, "reason": ruling.reason, "ended_at": timezone.now()}
    if not _unended.update(run.pk, **fields):
        return
    logger.info("The run ended.", extra={"run": run.pk, "outcome": str(ruling.outcome), "gate": ruling.gate})
    outbox.publish("run.ended", run=run.pk, outcome=ruling.outcome)
    if following := _next_in.first(run.thread_id):
        Run.wake(following)


def end_unannounced(run_id: int, ruling: Ruling) -> None:
    """For a run whose thread has already heard from Murph, in time that a restore undid. Nobody is told again."""
    fields = {"outcome": ruling.outcome, "gate": ruling.gate, "reason": ruling.reason}
    Run.objects.filter(pk=run_id).update(due_at=None, fence=F("fence") + 1, ended_at=timezone.now(), **fields)
    Run.objects.filter(superseded_by=run_id, outcome="").update(superseded_by=None)
    timeline.note(run_id, "decided", **fields)


@prepared
def _unended(run_id: int) -> QuerySet[Run]:
    return Run.objects.filter(pk=run_id, outcome="")


@prepared
def _next_in(thread_id: int) -> QuerySet[Run, int]:
    return Run.objects.filter(thread=thread_id, outcome="").order_by("pk").values_list("pk", flat=True)[:1]


def failure(reason: str) -> Ruling:
    return Ruling(Outcome.FAILED, reason, Gate.ERROR)
