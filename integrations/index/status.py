"""How each source is doing."""

from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from integrations.audit import audit
from integrations.db.database import write
from integrations.db.prepared import prepared
from integrations.documents.formats import PASSED_OVER
from integrations.errors import MurphError, NotFound
from integrations.index import progress
from integrations.jobs.pending import Pending
from integrations.models import SourceStatus
from integrations.runtime import runtime
from integrations.sources.base import ConnectedSource, Findable, Indexed
from integrations.text.secrets import mask
from integrations.text.words import storable

TEST_SECONDS = 20
RECENT = timedelta(hours=1)
PARTLY_READ = "Partly read"
LISTS_NOTHING = (
    "It now lists no documents, so its index is kept. Check that it is mounted, or still shared with Murph. "
    "If it is meant to be empty, remove the source."
)


class Health(NamedTuple):
    # good, warn or bad
    tone: str
    label: str
    detail: str = ""


def describe(source: SourceStatus) -> Health:
    if step := progress.of(source):
        return Health("warn", "Syncing", str(step))
    if source.error:
        return Health("bad", "Sync failed", source.error)
    if source.failed_at and timezone.now() - source.failed_at < RECENT:
        return Health("bad", "Read failed", source.failure)
    if source.due_at and (source.attempts or not source.synced_at):
        return Health("warn", "Syncing")
    if problems := unread_documents(source):
        more = len(problems) - 1
        return Health("warn", PARTLY_READ, problems[0] + (f" And {more} more." if more else ""))
    return Health("good", "Working") if source.synced_at or source.found else Health("warn", "Not tested")


def unread_documents(source: SourceStatus) -> list[str]:
    """What the last sync skipped, without the images and other files that are no documents."""
    return [problem for problem in source.unreadable if not problem.startswith(PASSED_OVER)]


def synced() -> set[str]:
    return set(SourceStatus.objects.exclude(synced_at=None).values_list("name", flat=True))


def unavailable(names: Collection[str]) -> dict[str, str]:
    """Why a search of these sources proves nothing, for those whose sync failed and left nothing to read."""
    failing = SourceStatus.objects.filter(name__in=names).exclude(error="")
    return dict(failing.filter(Q(documents=0) | Q(error=LISTS_NOTHING)).values_list("name", "error"))


def in_first_sync(connections: Iterable[ConnectedSource]) -> list[str]:
    """The sources that are not yet whole in the index, and have no search of their own to stand in for it."""
    tried = set(_tried())
    untried = (each for each in connections if each.name not in tried and isinstance(each.source, Indexed))
    return [each.name for each in untried if not isinstance(each.source, Findable)]


@prepared
def _tried() -> QuerySet[SourceStatus, str]:
    return SourceStatus.objects.exclude(synced_at=None, error="").values_list("name", flat=True)


def note_failures(failures: Mapping[str, str]) -> None:
    for name, failure in failures.items():
        with write():
            SourceStatus.objects.filter(name=name).update(failure=failure, failed_at=timezone.now())


def test_connection(name: str) -> str:
    """Say what the source holds, or raise `MurphError` with the fix. Either is recorded on its status."""
    if not (connection := runtime.current().sources.get(name)):
        raise NotFound(f"There is no source named '{name}' in config.yaml.")
    try:
        found = storable(Pending(name, connection.source.check, TEST_SECONDS).result())
    except MurphError as error:
        note_failures({name: mask(storable(str(error)))})
        raise
    with write():
        SourceStatus.objects.filter(name=name).update(found=found, failure="", failed_at=None)
    return found


def request_sync(name: str, *, by: str) -> None:
    """Bring the next sync forward. One that is under way goes on."""
    connection = runtime.current().sources.get(name)
    if not (connection and isinstance(connection.source, Indexed)):
        raise MurphError("It is read when a question needs it, so there is nothing to sync.")
    with write():
        resting = SourceStatus.objects.filter(name=name, attempts=0)
        resting.update(due_at=timezone.now())
        for pk in resting.values_list("pk", flat=True):
            SourceStatus.wake(pk)
        audit.record(by, "asked for a sync of", name)
