"""Every write to the index. Each keeps the term counts and the sketches in step with the passages."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, fields
from uuid import uuid4

from django.db import connection

from integrations.db.database import write
from integrations.documents.passages import Piece, as_searched, split
from integrations.encoders.encoder import Floats
from integrations.index import sketches, term_counts
from integrations.index.vectors import ROWS_A_READ, packed, unpacked
from integrations.models import IndexedDocument, Passage, Sketch, SourceStatus, TermCount
from integrations.sources.base import Document
from integrations.text.words import storable, terms

_CONTENT = [*(each.name for each in fields(Piece)), "terms"]


def replace(name: str, key: str, document: Document | None) -> None:
    """Passages that are as they were keep their rows, and one that has only moved keeps its vector."""
    wanted = [
        Passage(source=name, terms=" ".join(terms(as_searched(key, piece.heading, piece.text))), **asdict(piece))
        for piece in (split(document) if document else [])
    ]
    with write():
        row = IndexedDocument.objects.filter(source=name, key=key).first()
        old = list(row.passages.all()) if row else []
        added, removed = _differences(old, wanted)
        _delete(name, removed)
        if document:
            _add(_saved(row or IndexedDocument(source=name, key=key), document), added, old)
        elif row:
            row.delete()
        if added or removed:
            term_counts.change(name, *(term_counts.tally(each.terms for each in some) for some in (added, removed)))
            _announce(name)


def store_vectors(name: str, ids: Sequence[int], vectors: Floats) -> None:
    with write(), connection.cursor() as cursor:
        rows = [(packed(vector), pk) for pk, vector in zip(ids, vectors, strict=True)]
        cursor.executemany("UPDATE integrations_passage SET vector = %s WHERE id = %s", rows)
        sketches.add(name, ids, vectors)
        _announce(name)


def keep_only(names: Collection[str]) -> None:
    """Forgets the other sources."""
    with write():
        for kind in (IndexedDocument, TermCount, Sketch):
            kind.objects.exclude(source__in=names).delete()


def _differences(old: Sequence[Passage], wanted: Sequence[Passage]) -> tuple[list[Passage], list[Passage]]:
    """The passages to add, and those to remove."""
    spare = defaultdict(list)
    for passage in old:
        spare[_content(passage)].append(passage)
    added = []
    for passage in wanted:
        if same := spare[_content(passage)]:
            same.pop()
        else:
            added.append(passage)
    return added, [passage for same in spare.values() for passage in same]


def _content(passage: Passage) -> tuple[object, ...]:
    return tuple(getattr(passage, name) for name in _CONTENT)


def _saved(row: IndexedDocument, document: Document) -> IndexedDocument:
    row.version, row.title, row.url = document.version, storable(document.title), document.url or ""
    row.outdated, row.withheld = document.outdated, document.withheld
    row.save()
    return row


def _add(row: IndexedDocument, passages: Sequence[Passage], old: Sequence[Passage]) -> None:
    known = {(each.heading, each.text): each.vector for each in old if each.vector}
    for passage in passages:
        passage.document, passage.vector = row, known.get((passage.heading, passage.text))
    Passage.objects.bulk_create(passages, ROWS_A_READ)
    if moved := {each.pk: each.vector for each in passages if each.vector}:
        sketches.add(row.source, list(moved), unpacked(b"".join(moved.values())))


def _delete(name: str, passages: Sequence[Passage]) -> None:
    for at in range(0, len(passages), ROWS_A_READ):
        Passage.objects.filter(pk__in=[each.pk for each in passages[at : at + ROWS_A_READ]]).delete()
    sketches.remove(name, [each.pk for each in passages if each.vector])


def _announce(name: str) -> None:
    SourceStatus.objects.filter(name=name).update(stamp=uuid4())
