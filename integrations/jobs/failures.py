"""Jobs that ran out of tries, and that have no page of their own to say so."""

from django.apps import apps
from django.db.models import QuerySet

from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import NotFound
from integrations.jobs import outbox
from integrations.jobs.jobs import J, Lease
from integrations.models import FailedJob, Job
from integrations.text.secrets import mask

TOPIC = "job.failed"


def give_up(lease: Lease[J], error: str) -> None:
    """Ends a job that ran out of tries in `jobs.work`, and lists it as failed."""
    with write():
        lease.finish()
        record(lease.job, error)


def record(job: Job, error: str, *, what: str = "") -> None:
    """List the job for a retry, and tell the operators. `what` and the job's name must hold no chat text."""
    fields = {"what": (what or str(job))[:200], "error": mask(error)}
    failed, _ = FailedJob.objects.update_or_create(kind=job._meta.label_lower, job=job.pk, defaults=fields)
    # A report that fails is listed, but not reported in turn.
    if getattr(job, "topic", "") != TOPIC:
        outbox.publish(TOPIC, failure=failed.pk)


def is_listed(job: Job) -> bool:
    return of_kind(type(job)).filter(job=job.pk).exists()


def of_kind(kind: type[Job]) -> QuerySet[FailedJob]:
    return FailedJob.objects.filter(kind=kind._meta.label_lower)


def numbered(pk: int) -> QuerySet[FailedJob]:
    if not (found := FailedJob.objects.filter(pk=pk)):
        raise NotFound(f"There is no failed job {pk}. It may have been retried or dismissed.")
    return found


def retry(failed: QuerySet[FailedJob], *, by: str) -> int:
    with write(durable=True):
        for each in (taken := _take(failed, by, "retried")):
            _kind(each.kind).revive(each.job)
    return len(taken)


def dismiss(failed: QuerySet[FailedJob], *, by: str) -> int:
    with write():
        return len(_take(failed, by, "dismissed"))


def prune() -> None:
    """Forget the failures of jobs that were deleted."""
    for kind in set(FailedJob.objects.values_list("kind", flat=True)):
        FailedJob.objects.filter(kind=kind).exclude(job__in=_kind(kind)._default_manager.values("pk")).delete()


def _take(failed: QuerySet[FailedJob], by: str, verb: str) -> list[FailedJob]:
    """Of two people who click at once, only one gets each."""
    taken = [each for each in failed.all() if FailedJob.objects.filter(pk=each.pk).delete()[0]]
    for each in taken:
        # Without its description, which may name a person: erasure leaves the audit log.
        audit.record(by, verb, f"a failed job ({each.kind} {each.job})")
    return taken


def _kind(label: str) -> type[Job]:
    kind: type[Job] = apps.get_model(label)
    return kind
