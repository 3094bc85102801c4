"""An index of any size, made by bulk inserts from real passages and perturbed copies of them."""

import json
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from django.db import connection, transaction

from benchmarks.corpora import Corpus
from integrations.documents.passages import as_searched, split
from integrations.encoders.multilingual import embed_passages
from integrations.index import pacing, sketches, term_counts, vectors
from integrations.models import IndexedDocument, SourceStatus
from integrations.sources.base import Document
from integrations.text.words import terms

SOURCE = "large"
PASSAGES_A_DOCUMENT = 10
# A copy is then about as near its original as a real passage is to its nearest neighbour: a cosine of 0.92.
NOISE = 0.45
COLUMNS = "document_id, source, heading, text, anchor, opens, closes, terms, vector"


def real_passages(sets: list[Corpus], kept: Path) -> tuple[list[list[str]], Any]:
    """The key, heading and text of each, and their vectors."""
    texts, embedded = kept / "passages.json", kept / "vectors.npy"
    if not embedded.exists():
        documents = [Document(key, "", "", text) for each in sets for key, text in each.files.items()]
        rows = [[each.key, piece.heading, piece.text] for each in documents for piece in split(each)]
        texts.write_text(json.dumps(rows))

        def embed(at: int) -> tuple[int, Any]:
            return at, embed_passages([as_searched(*row) for row in rows[at : at + 64]])

        parts = dict(pacing.on_spare_cores(embed, range(0, len(rows), 64)))
        np.save(embedded, np.concatenate([parts[at] for at in sorted(parts)]))
    return json.loads(texts.read_text()), np.load(embedded)


@transaction.atomic
def build(rows: list[list[str]], real: Any, size: int) -> None:
    SourceStatus.objects.create(name=SOURCE, due_at=None)
    documents = [IndexedDocument(source=SOURCE, key=f"{at}.md") for at in range(size // PASSAGES_A_DOCUMENT + 1)]
    IndexedDocument.objects.bulk_create(documents, 1000)
    counts: Counter[str] = Counter()
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("DROP INDEX passage_words")
        for start, batch, made in _batches(rows, real, size):
            owners = (documents[at // PASSAGES_A_DOCUMENT].pk for at in range(start, start + len(batch)))
            _insert(cursor, [(owner, SOURCE, *row) for owner, row in zip(owners, batch, strict=True)])
            counts += term_counts.tally(row[-2] for row in batch)
            sketches.add(SOURCE, range(start + 1, start + 1 + len(batch)), made)
        term_counts.change(SOURCE, counts, Counter())
        if connection.vendor == "postgresql":
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
            cursor.execute(*import_module("integrations.migrations.0002_fulltext").STATEMENTS["postgresql"])
            cursor.execute("ANALYZE")


def _batches(rows: list[list[str]], real: Any, size: int) -> Iterator[tuple[int, list[tuple[Any, ...]], Any]]:
    """Each real passage lies somewhere among the copies. A copy has a third of its terms from another passage."""
    random, count = np.random.default_rng(0), len(rows)
    held = [terms(as_searched(*row)) for row in rows]
    starts, ends = [each[: 2 * len(each) // 3] for each in held], [each[2 * len(each) // 3 :] for each in held]
    order = random.permutation(size)
    for start in range(0, size, sketches.SPAN):
        numbers = order[start : start + sketches.SPAN]
        own = numbers % count
        towards, away = np.where(numbers < count, own, random.integers(count, size=(2, len(numbers))))
        made = real[own] + NOISE * (real[towards] - real[away])
        made /= np.linalg.norm(made, axis=1, keepdims=True)
        batch = [
            (*rows[at][1:], "", True, True, " ".join(starts[at] + ends[other]), vectors.packed(vector))
            for at, other, vector in zip(own, towards, made, strict=True)
        ]
        yield start, batch, made


def _insert(cursor: Any, rows: list[tuple[Any, ...]]) -> None:
    if connection.vendor == "sqlite":
        cursor.executemany(f"INSERT INTO integrations_passage ({COLUMNS}) VALUES ({', '.join(['%s'] * 9)})", rows)
        return
    with cursor.copy(f"COPY integrations_passage ({COLUMNS}) FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)
