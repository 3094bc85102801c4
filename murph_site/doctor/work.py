"""Whether work gets done: the worker, the queues, the index and the sessions."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Count
from django.utils import timezone
from django.utils.timesince import timesince

from coverage.models import Calendar, Connection, Outcome, Run, Schedule, Session
from coverage.sessions import sessions
from integrations.errors import MurphError
from integrations.index.status import unread_documents
from integrations.models import FailedJob, IndexedDocument, SourceStatus
from integrations.runtime.runtime import Runtime
from integrations.sources.base import ConnectedSource, Indexed
from murph_site.doctor.results import CheckResult
from murph_site.models import WebhookDelivery
from murph_site.monitoring import heartbeat, status
from murph_site.runner import control

OVERDUE_SECONDS = 120
SYNC_GRACE = timedelta(hours=1)


def findings(runtime: Runtime) -> Iterator[CheckResult]:
    yield (worker := _worker())
    working = worker.state == "ok"
    statuses = {each.name: each for each in SourceStatus.objects.all()}
    for name, connection in runtime.sources.items():
        if isinstance(connection.source, Indexed):
            yield _index(connection, statuses.get(name), working=working)
    if working:
        for link in Connection.objects.exclude(error=""):
            yield CheckResult("fault", f"{link.name} connection", link.error)
    for calendar in Calendar.objects.exclude(error="").defer("events"):
        yield CheckResult("fault", f"calendar {calendar}", f"{calendar.error} Murph goes by the last good copy.")
    yield from _coverage()
    yield from _failures(runtime)


def _worker() -> CheckResult:
    server = control.running()
    if not (heartbeat.is_recent() or (server and heartbeat.wait_for_next())):
        if server:
            return CheckResult(
                "fault", "worker", "Murph runs, but does no work. Read `murph logs`, then: murph restart"
            )
        needed = Session.objects.unended().exists() or Schedule.objects.filter(enabled=True).exists()
        return CheckResult(
            "fault" if needed or status.due_work()["Run"].size else "note", "worker", heartbeat.NO_WORKER
        )
    if late := [
        f"{each.size} {kind}" for kind, each in status.due_work().items() if each.oldest_seconds > OVERDUE_SECONDS
    ]:
        return CheckResult("fault", "worker", f"It is behind, on these jobs: {', '.join(late)}. Add a `murph worker`.")
    return CheckResult("ok", "worker", "Running.")


def _index(connection: ConnectedSource, source: SourceStatus | None, *, working: bool) -> CheckResult:
    subject, fix = f"index {connection.name}", f"Run: murph sources sync {connection.name}"
    if source and source.error:
        return CheckResult("fault", subject, f"The last sync failed. {source.error} {fix}")
    if not (source and source.synced_at):
        return CheckResult("note", subject, "It is being built." if working else f"It is not built yet. {fix}")
    age = f"synced {timesince(source.synced_at)} ago".replace("\xa0", " ")
    overdue = timezone.now() - source.synced_at > timedelta(minutes=connection.options.sync_minutes) + SYNC_GRACE
    # Listing a service may take minutes, so only a local source is compared.
    behind = _changed(connection, source) if connection.local else overdue
    if behind:
        return CheckResult("note" if working and not overdue else "fault", subject, f"It is stale: {age}. {fix}")
    if problems := unread_documents(source):
        return CheckResult("note", subject, f"{len(problems)} skipped, such as: {problems[0]}")
    return CheckResult("ok", subject, f"{source.documents:,} documents, {age}.")


def _changed(connection: ConnectedSource, source: SourceStatus) -> bool:
    assert isinstance(connection.source, Indexed)
    stored = dict(IndexedDocument.objects.filter(source=source.name).values_list("key", "version"))
    try:
        listed = dict(connection.source.listing())
        differing = (key for key, version in stored.items() if listed.get(key) != version)
        # A file's version also covers those that it includes, which only a read finds.
        edited = any(key not in listed or connection.source.read(key, stored[key]) for key in differing)
    except MurphError:
        return False  # The source's own test reports it.
    added = len(listed.keys() - stored.keys())
    return added > len(unread_documents(source)) or edited


def _coverage() -> Iterator[CheckResult]:
    if sessions.is_paused():
        yield CheckResult("note", "coverage", "Murph is paused. Run: murph sessions resume")
    active = list(Session.objects.active())
    for session in active:
        if not sessions.channels_of(session):
            yield CheckResult("fault", "coverage", f"{session} covers no channel. Run: murph setup channels")
    for schedule in Schedule.objects.filter(enabled=True).exclude(error=""):
        yield CheckResult("fault", "coverage", f"{schedule} cannot open its session. {schedule.error}")
    if not active:
        yield CheckResult("note", "coverage", "No session is open now. To open one: murph sessions start for 8h")


def _failures(runtime: Runtime) -> Iterator[CheckResult]:
    failed = Run.objects.filter(outcome=Outcome.FAILED, created_at__gte=timezone.now() - timedelta(days=1))
    if newest := failed.first():
        yield CheckResult("note", "runs", f"{failed.count()} failed in the last day. Run {newest.pk}: {newest.reason}")
    if job := FailedJob.objects.first():
        text = f"{FailedJob.objects.count()} ran out of tries. {job}: {job.error} Fix that, then: murph failed retry"
        yield CheckResult("fault", "jobs", text)
    undelivered = WebhookDelivery.objects.filter(endpoint__in=runtime.config.webhooks).exclude(error="")
    for name, count in undelivered.values_list("endpoint").annotate(Count("pk")).order_by():
        fix = f"Fix the endpoint, then: murph webhooks retry {name}"
        yield CheckResult("fault", f"webhook {name}", f"It has not taken {count} events. {fix}")
