"""Keeps the index in step with the sources, rereading only what changed."""

import math
import time
from collections import deque
from contextlib import AbstractContextManager
from typing import Any

from django.db.models import Sum
from django.utils import timezone
from filelock import Timeout

from integrations import deadlines, http
from integrations.db.database import write
from integrations.documents.converting import cleaned
from integrations.errors import MurphError, NotFound, ServiceError
from integrations.host import home
from integrations.index import embedding, pacing, storage
from integrations.index.progress import LISTING, READING, Progress, Recorder
from integrations.index.status import LISTS_NOTHING
from integrations.jobs import jobs
from integrations.jobs.pending import explained
from integrations.models import IndexedDocument, SourceStatus
from integrations.runtime import runtime
from integrations.runtime.runtime import Runtime
from integrations.sources.base import ConnectedSource, Document, Estimating, Incomplete, Indexed, Selective
from integrations.sources.remote import left_out
from integrations.text.secrets import mask
from integrations.text.words import storable

# Raise it when documents are read or cut in a new way. Each source is then reread in the background, while its old
# passages go on answering. A new embedder also needs a migration that clears the vectors and the sketches.
FORMAT = 3
REST_AFTER_A_CRASH = 300
MAX_FAILURES_IN_A_ROW = 5
NO_BEARING_ON_THE_INDEX = {"public", "channels", "trusted", "timeout"}
TURN_SECONDS = 2


class _Reconfigured(Exception):
    """The source was changed or removed during its sync."""


class _Stopping(Exception):
    """The process is ending. What the sync has stored stays, and the next one goes on from there."""


def follow_config() -> None:
    """Schedule a sync for each new or changed source, and forget the ones that were removed."""
    indexed, wanted = indexed_sources(), _options(runtime.current())
    known = dict(SourceStatus.objects.values_list("name", "options"))
    if known == wanted:
        return
    with write():
        storage.keep_only(indexed)
        SourceStatus.objects.exclude(name__in=wanted).delete()
        for name, options in wanted.items():
            if known.get(name) != options:
                IndexedDocument.objects.filter(source=name).update(version="")
                fresh = {"options": options, "due_at": timezone.now() if name in indexed else None, "error": ""}
                status, _ = SourceStatus.objects.update_or_create(name=name, defaults=fresh)
                if status.due_at:
                    SourceStatus.wake(status.pk)


def indexed_sources() -> dict[str, ConnectedSource]:
    return {name: each for name, each in runtime.current().sources.items() if isinstance(each.source, Indexed)}


def _options(current: Runtime) -> dict[str, dict[str, Any]]:
    """By source, the options that decide what its part of the index holds."""
    return {
        name: each.options.model_dump(mode="json", exclude=NO_BEARING_ON_THE_INDEX) | {"index_format": FORMAT}
        for name, each in current.sources.items()
        if isinstance(each.source, Indexed) or name in current.config.sources
    }


def sync_when_due(status_id: int) -> None:
    def do(lease: jobs.Lease[SourceStatus]) -> None:
        lease.postpone(_sync(lease.job.name, lambda *_: None), attempts=0)

    def give_up(lease: jobs.Lease[SourceStatus], error: str) -> None:
        lease.postpone(REST_AFTER_A_CRASH, attempts=0, error=error)

    jobs.work(SourceStatus.objects.all, status_id, do, give_up)


def sync(name: str, progress: Progress = lambda *_: None) -> SourceStatus:
    """A failure is recorded on the status, and leaves what was already indexed."""
    _sync(name, progress)
    return SourceStatus.objects.get(name=name)


def _sync(name: str, show: Progress) -> float:
    """Sync one source, and return the seconds until its next sync."""
    while True:
        follow_config()
        try:
            return _sync_as_configured(name, runtime.current(), show)
        except _Stopping:
            return 0
        except _Reconfigured:
            # What it stored since the change was read with the old options.
            with write():
                storage.keep_only(indexed_sources())
                IndexedDocument.objects.filter(source=name).update(version="")


def _sync_as_configured(name: str, began: Runtime, show: Progress) -> float:
    connection = began.sources.get(name)
    if not (connection and isinstance(connection.source, Indexed)):
        raise NotFound(f"There is no indexed source named '{name}' in config.yaml.")

    def advance(stage: str, done: int, total: int) -> None:
        show(stage, done, total)
        if deadlines.STOPPING.is_set():
            raise _Stopping
        if (now := runtime.current()) is not began and _options(now).get(name) != _options(began)[name]:
            raise _Reconfigured

    rest: float = connection.options.sync_minutes * 60
    with _turn(name), http.background(), Recorder(name, advance) as progress:
        try:
            problems = _catalogue(name, connection.source, progress)
            result = {"error": "", "unreadable": [_shown(each) for each in problems], "synced_at": timezone.now()}
            result |= {"failure": "", "failed_at": None}
        except (_Reconfigured, _Stopping):
            raise
        except Exception as error:
            result = {"error": _shown(explained(error, name))}
            rest = (isinstance(error, ServiceError) and error.wait) or rest
        # Last, so that new text is found by its words while the vectors fill in. And after a failure too:
        # a first sync may need several of a service's hourly quotas, and what it has read so far should be usable.
        try:
            embedding.embed(name, progress)
        except MurphError as error:
            result["error"] = _shown(error)
        with write():
            documents = IndexedDocument.objects.filter(source=name).count()
            SourceStatus.objects.filter(name=name).update(documents=documents, **result)
    return rest


def _turn(name: str) -> AbstractContextManager[object]:
    """Waits for another process's sync of the source to end."""
    try:
        return home.lock(f"sync-{name}").acquire(cancel_check=deadlines.STOPPING.is_set)
    except Timeout:
        raise _Stopping from None


def _shown(problem: object) -> str:
    return mask(storable(str(problem)))


def _catalogue(name: str, source: Indexed, progress: Recorder) -> list[str]:
    """Bring a source's documents up to date, and return what could not be read."""
    stored = dict(IndexedDocument.objects.filter(source=name).values_list("key", "version"))
    backlog = _Backlog(name, source)
    listed, gaps = _list(source, stored, backlog, progress)
    if stored and not (listed or gaps.problems):
        raise MurphError(LISTS_NOTHING)
    for key in pacing.unhurried(stored.keys() - listed):
        if not key.startswith(gaps.unlisted):
            storage.replace(name, key, None)
            progress(LISTING, len(listed), 0)
    problems = backlog.problems
    problems[:0], total = gaps.problems, len(backlog.keys)
    progress(READING, 0, total)
    for done in pacing.unhurried(range(1, total + 1)):
        backlog.read_one()
        progress(READING, done, total, map(_shown, problems))
    if withheld := IndexedDocument.objects.filter(source=name).aggregate(all=Sum("withheld"))["all"]:
        problems.append(left_out("restricted comments or internal notes", withheld))
    return problems + (source.passed_over() if isinstance(source, Selective) else [])


class _Backlog:
    """The documents that a sync has yet to read, and what it could not."""

    def __init__(self, name: str, source: Indexed) -> None:
        self._name, self._source, self._failures_in_a_row = name, source, 0
        self.keys: deque[str] = deque()
        self.problems: list[str] = []

    def read_until(self, deadline: float) -> None:
        for _ in pacing.unhurried(range(len(self.keys))):
            self.read_one()
            if time.monotonic() > deadline:
                return

    def read_one(self) -> None:
        key = self.keys.popleft()
        try:
            storage.replace(self._name, key, _read(self._source, key))
            self._failures_in_a_row = 0
        except ServiceError as error:
            # One document that its service cannot serve must not hold up the rest.
            self._failures_in_a_row += 1
            if error.wait or self._failures_in_a_row == MAX_FAILURES_IN_A_ROW:
                raise
            self.problems.append(f"{key}: {error}")
        except MurphError as error:
            self.problems.append(str(error))
            storage.replace(self._name, storable(key), None)


def _list(
    source: Indexed, stored: dict[str, str], backlog: _Backlog, progress: Progress
) -> tuple[set[str], Incomplete]:
    """A first listing that is long takes turns with the reading, so that there is soon something to answer from."""
    listed: set[str] = set()
    progress(LISTING, 0, 0)
    turn_ends = math.inf if stored else time.monotonic() + TURN_SECONDS
    try:
        for key, version in pacing.unhurried(source.listing()):
            if key not in listed and stored.get(key) != version:
                backlog.keys.append(key)
            listed.add(key)
            progress(LISTING, len(listed), source.expected() if isinstance(source, Estimating) else 0)
            if (now := time.monotonic()) >= turn_ends:
                backlog.read_until(now + TURN_SECONDS)
                turn_ends = time.monotonic() + TURN_SECONDS
    except Incomplete as gaps:
        return listed, gaps
    return listed, Incomplete([], [])


def _read(source: Indexed, key: str) -> Document | None:
    if key != storable(key):
        raise MurphError(f"The name {key!a} is not UTF-8. Rename it.")
    try:
        document = source.read(key)
        return document and cleaned(document)
    except NotFound:
        return None
    except MurphError:
        raise
    except Exception as error:
        raise ServiceError(str(explained(error, key)), retry=False) from error
