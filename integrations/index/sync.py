"""Keeps the index in step with the sources, rereading only what changed."""

from collections.abc import Callable
from contextlib import suppress
from uuid import uuid4

from django.utils import timezone

from integrations import jobs, runtime
from integrations.database import write
from integrations.encoders.embedding import embed
from integrations.errors import MurphError, NotFound, ServiceError
from integrations.host import home
from integrations.index.passages import split
from integrations.models import IndexedDocument, Passage, SourceStatus
from integrations.sources.base import Connection, Document, Indexed
from integrations.words import storable, terms

INTERVAL_SECONDS = 300
EMBED_BATCH = 128

# Called with a stage, how much of it is done and its size.
Progress = Callable[[str, int, int], None]


def follow_config() -> None:
    """Schedule a sync for each new or changed source, and forget the ones that were removed."""
    wanted = {name: each.options.model_dump(mode="json") for name, each in indexed_sources().items()}
    known = dict(SourceStatus.objects.values_list("name", "options"))
    if known == wanted:
        return
    with write():
        IndexedDocument.objects.exclude(source__in=wanted).delete()
        SourceStatus.objects.exclude(name__in=wanted).delete()
        for name, options in wanted.items():
            if known.get(name) != options:
                IndexedDocument.objects.filter(source=name).update(version="")
                due = {"options": options, "due_at": timezone.now()}
                SourceStatus.wake(SourceStatus.objects.update_or_create(name=name, defaults=due)[0].pk)


def indexed_sources() -> dict[str, Connection]:
    return {name: each for name, each in runtime.current().sources.items() if isinstance(each.source, Indexed)}


def sync_when_due(status_id: int) -> None:
    def rest(lease: jobs.Lease[SourceStatus], error: str) -> None:
        lease.postpone(INTERVAL_SECONDS, attempts=0, error=error)

    def do(lease: jobs.Lease[SourceStatus]) -> None:
        rest(lease, sync(lease.job.name).error)

    jobs.work(SourceStatus.objects.all(), status_id, do, rest)


def sync(name: str, progress: Progress = lambda *_: None) -> SourceStatus:
    """A failure is recorded on the status, and leaves what was already indexed."""
    follow_config()
    if not (connection := indexed_sources().get(name)):
        raise NotFound(f"There is no indexed source named '{name}' in config.yaml.")
    assert isinstance(connection.source, Indexed)
    status = SourceStatus.objects.filter(name=name)
    with home.lock(f"sync-{name}"):
        try:
            unreadable = _catalogue(name, connection.source, progress)
            _embed(name, progress)
        except MurphError as error:
            with write():
                status.update(error=storable(str(error)))
        else:
            with write():
                documents = IndexedDocument.objects.filter(source=name).count()
                status.update(error="", unreadable=unreadable, documents=documents, synced_at=timezone.now())
    return status.get()


def _catalogue(name: str, source: Indexed, progress: Progress) -> list[str]:
    listed = dict(source.listing())
    stored = dict(IndexedDocument.objects.filter(source=name).values_list("key", "version"))
    changed = [key for key, version in listed.items() if stored.get(key) != version]
    unreadable = []
    for key in stored.keys() - listed.keys():
        _replace(name, key, None)
    for done, key in enumerate(changed, 1):
        try:
            _replace(name, key, _read(source, key))
        except ServiceError:
            raise
        except MurphError as error:
            unreadable.append(storable(str(error)))
            _replace(name, storable(key), None)
        progress("Reading", done, len(changed))
    return unreadable


def _read(source: Indexed, key: str) -> Document | None:
    if key != storable(key):
        raise MurphError(f"The name {key!a} is not UTF-8. Rename it.")
    with suppress(NotFound):
        return source.read(key)
    return None


def _replace(name: str, key: str, document: Document | None) -> None:
    passages = [
        Passage(
            source=name, heading=piece.heading, text=piece.text, terms=" ".join(terms(f"{piece.heading} {piece.text}"))
        )
        for piece in (split(document) if document else [])
    ]
    with write():
        old = Passage.objects.filter(document__source=name, document__key=key)
        vectors = {(heading, text): vector for heading, text, vector in old.values_list("heading", "text", "vector")}
        IndexedDocument.objects.filter(source=name, key=key).delete()
        if document:
            row = IndexedDocument.objects.create(
                source=name, key=key, version=document.version, title=storable(document.title), url=document.url or ""
            )
            for passage in passages:
                passage.document, passage.vector = row, vectors.get((passage.heading, passage.text))
            Passage.objects.bulk_create(passages)
        if vectors or passages:
            SourceStatus.objects.filter(name=name).update(stamp=uuid4())


def _embed(name: str, progress: Progress) -> None:
    """Last, so that new text can be found by its words while the vectors fill in."""
    waiting = Passage.objects.filter(source=name, vector=None).only("heading", "text")
    done, total = 0, waiting.count()
    while batch := list(waiting[:EMBED_BATCH]):
        for passage, vector in zip(batch, embed([f"{each.heading}\n{each.text}" for each in batch]), strict=True):
            passage.vector = vector.tobytes()
        with write():
            Passage.objects.bulk_update(batch, ["vector"])
            SourceStatus.objects.filter(name=name).update(stamp=uuid4())
        done += len(batch)
        progress("Embedding", done, total)
