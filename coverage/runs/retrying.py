from django.utils import timezone

from coverage.models import Outcome, Run
from coverage.runs import timeline
from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import Conflict, NotFound


def retry(run_id: int, *, by: str) -> Run:
    """Start a failed run again, under the policy that is in force now."""
    with write(durable=True):
        if not (run := Run.objects.select_for_update(no_key=True).filter(pk=run_id).first()):
            raise NotFound(f"There is no run {run_id}.")
        if run.outcome != Outcome.FAILED:
            raise Conflict("Only a failed run can be retried.")
        if hasattr(run, "action"):
            raise Conflict("This run's reply was drafted but not posted. Send it from the review queue.")
        run.outcome = run.gate = run.reason = ""
        run.ended_at, run.due_at, run.attempts = None, timezone.now(), 0
        run.superseded_by = None  # The run that superseded it left a failed run's question out.
        run.save()
        timeline.note(run.pk, "retried", by=by)
        audit.record(by, "retried", run)
        Run.wake(run.pk)
    return run
