"""How a run ends."""

import logging

from django.utils import timezone

from coverage.models import Outcome, Run
from coverage.policy.gates import Ruling
from integrations import outbox

logger = logging.getLogger(__name__)


def end(run: Run, ruling: Ruling) -> None:
    """Record the outcome, once, and let the thread's next run start. Call this inside a transaction."""
    fields = {"outcome": ruling.outcome, "gate": ruling.gate, "reason": ruling.reason, "ended_at": timezone.now()}
    if not Run.objects.filter(pk=run.pk, outcome="").update(**fields):
        return
    logger.info("The run ended.", extra={"run": run.pk, "outcome": str(ruling.outcome), "gate": ruling.gate})
    outbox.publish("run.ended", run=run.pk, outcome=ruling.outcome)
    if following := Run.objects.filter(thread=run.thread_id, outcome="").order_by("pk").values_list("pk")[:1]:
        Run.wake(following[0][0])


def failure(reason: str) -> Ruling:
    return Ruling(Outcome.FAILED, reason, "error")
