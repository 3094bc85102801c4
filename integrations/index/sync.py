"""Keeps the index in step with the sources, rereading only what changed."""

from dataclasses import asdict
from uuid import uuid4

from django.db.models import Sum
from django.utils import timezone

from integrations import http
from integrations.db.database import write
from integrations.documents.converting import cleaned
from integrations.documents.passages import as_searched, split
from integrations.encoders.multilingual import embed_passages
from integrations.errors import MurphError, NotFound, ServiceError
from integrations.host import home
from integrations.index.progress import EMBEDDING, LISTING, READING, Progress, Recorder
from integrations.index.status import LISTS_NOTHING
from integrations.index.vectors import packed
from integrations.jobs import jobs
from integrations.jobs.pending import explained
from integrations.models import IndexedDocument, Passage, SourceStatus
from integrations.runtime import runtime
from integrations.sources.base import ConnectedSource, Document, Estimating, Incomplete, Indexed, Selective
from integrations.sources.remote import left_out
from integrations.text.secrets import mask
from integrations.text.words import storable, terms

# Raise it when documents are read or cut in a new way. Each source is then reread in the background, while its old
# passages go on answering. A new embedder also needs a migration that clears the vectors.
FORMAT = 3
REST_AFTER_A_CRASH = 300
MAX_FAILURES_IN_A_ROW = 5
NO_BEARING_ON_THE_INDEX = {"public", "channels", "trusted", "timeout"}
EMBED_BATCH = 128


def follow_config() -> None:
    """Schedule a sync for each new or changed source, and forget the ones that were removed."""
    current, indexed = runtime.current(), indexed_sources()
    wanted = {
        name: each.options.model_dump(mode="json", exclude=NO_BEARING_ON_THE_INDEX) | {"index_format": FORMAT}
        for name, each in current.sources.items()
        if name in indexed or name in current.config.sources
    }
    known = dict(SourceStatus.objects.values_list("name", "options"))
    if known == wanted:
        return
    with write():
        IndexedDocument.objects.exclude(source__in=indexed).delete()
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
    follow_config()
    if not (connection := indexed_sources().get(name)):
        raise NotFound(f"There is no indexed source named '{name}' in config.yaml.")
    assert isinstance(connection.source, Indexed)
    rest: float = connection.options.sync_minutes * 60
    with home.lock(f"sync-{name}"), http.background(), Recorder(name, show) as progress:
        try:
            problems = _catalogue(name, connection.source, progress)
            result = {"error": "", "unreadable": [_shown(each) for each in problems], "synced_at": timezone.now()}
            result |= {"failure": "", "failed_at": None}
        except Exception as error:
            result = {"error": _shown(explained(error, name))}
            rest = (isinstance(error, ServiceError) and error.wait) or rest
        # A first sync may need several of a service's hourly quotas. What it has read so far should be usable.
        try:
            _embed(name, progress)
        except MurphError as error:
            result["error"] = _shown(error)
        with write():
            documents = IndexedDocument.objects.filter(source=name).count()
            SourceStatus.objects.filter(name=name).update(documents=documents, **result)
    return rest


def _shown(problem: object) -> str:
    return mask(storable(str(problem)))


def _catalogue(name: str, source: Indexed, progress: Recorder) -> list[str]:
    """Bring a source's documents up to date, and return what could not be read."""
    listed, gaps = _list(source, progress)
    stored = dict(IndexedDocument.objects.filter(source=name).values_list("key", "version"))
    if stored and not (listed or gaps.problems):
        raise MurphError(LISTS_NOTHING)
    changed = [key for key, version in listed.items() if stored.get(key) != version]
    for key in stored.keys() - listed.keys():
        if not key.startswith(gaps.unlisted):
            _replace(name, key, None)
    problems, failures_in_a_row = gaps.problems, 0
    progress(READING, 0, len(changed))
    for done, key in enumerate(changed, 1):
        try:
            _replace(name, key, _read(source, key))
            failures_in_a_row = 0
        except ServiceError as error:
            # One document that its service cannot serve must not hold up the rest.
            failures_in_a_row += 1
            if error.wait or failures_in_a_row == MAX_FAILURES_IN_A_ROW:
                raise
            problems.append(f"{key}: {error}")
        except MurphError as error:
            problems.append(str(error))
            _replace(name, storable(key), None)
        progress(READING, done, len(changed), map(_shown, problems))
    if withheld := IndexedDocument.objects.filter(source=name).aggregate(all=Sum("withheld"))["all"]:
        problems.append(left_out("restricted comments or internal notes", withheld))
    return problems + (source.passed_over() if isinstance(source, Selective) else [])


def _list(source: Indexed, progress: Progress) -> tuple[dict[str, str], Incomplete]:
    listed: dict[str, str] = {}
    progress(LISTING, 0, 0)
    try:
        for key, version in source.listing():
            listed[key] = version
            progress(LISTING, len(listed), source.expected() if isinstance(source, Estimating) else 0)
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


def _replace(name: str, key: str, document: Document | None) -> None:
    passages = [
        Passage(source=name, terms=" ".join(terms(as_searched(key, piece.heading, piece.text))), **asdict(piece))
        for piece in (split(document) if document else [])
    ]
    with write():
        old = Passage.objects.filter(document__source=name, document__key=key)
        vectors = {(heading, text): vector for heading, text, vector in old.values_list("heading", "text", "vector")}
        IndexedDocument.objects.filter(source=name, key=key).delete()
        if document:
            row = IndexedDocument.objects.create(
                source=name,
                key=key,
                version=document.version,
                title=storable(document.title),
                url=document.url or "",
                outdated=document.outdated,
                withheld=document.withheld,
            )
            for passage in passages:
                passage.document, passage.vector = row, vectors.get((passage.heading, passage.text))
            Passage.objects.bulk_create(passages)
        if vectors or passages:
            SourceStatus.objects.filter(name=name).update(stamp=uuid4())


def _embed(name: str, progress: Progress) -> None:
    """Last, so that new text can be found by its words while the vectors fill in."""
    waiting = (
        Passage.objects.filter(source=name, vector=None)
        .select_related("document")
        .only("heading", "text", "document__key")
    )
    done, total = 0, waiting.count()
    progress(EMBEDDING, done, total)
    while batch := list(waiting[:EMBED_BATCH]):
        texts = [as_searched(each.document.key, each.heading, each.text) for each in batch]
        for passage, vector in zip(batch, embed_passages(texts), strict=True):
            passage.vector = packed(vector)
        with write():
            Passage.objects.bulk_update(batch, ["vector"])
            SourceStatus.objects.filter(name=name).update(stamp=uuid4())
        done += len(batch)
        progress(EMBEDDING, done, total)
