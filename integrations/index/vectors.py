"""Search by meaning. Each process keeps a small index's vectors in memory, and a large one's sketches."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from uuid import UUID

import numpy as np
from django.db.models import QuerySet

from integrations.encoders.encoder import Floats
from integrations.encoders.multilingual import DIMENSIONS
from integrations.index import sketches, term_counts
from integrations.index.sketches import Ids
from integrations.models import Passage, SourceStatus

# Up to this many passages, in all sources, a question is compared with every vector.
SMALL = 20_000
# Above that, with this many, which the sketches choose.
SHORTLIST = 400
ROWS_A_READ = 900


@dataclass(frozen=True)
class _Held:
    """Of one source: either its vectors, or its sketches."""

    stamp: UUID | None = None
    ids: Ids = field(default_factory=lambda: np.empty(0, np.int64))
    vectors: Floats = field(default_factory=lambda: unpacked(b""))
    blocks: Mapping[int, sketches.Block] = field(default_factory=dict)


_loading = threading.Lock()
_loaded: dict[str, _Held] = {}


def packed(vector: Floats) -> bytes:
    """The vector as the database stores it. Half precision changes no ranking."""
    return vector.astype(np.float16).tobytes()


def unpacked(stored: bytes | memoryview) -> Floats:
    return np.frombuffer(stored, np.float16).astype(np.float32).reshape(-1, DIMENSIONS)


def nearest(query: Callable[[], Floats], stamps: Mapping[str, UUID], limit: int) -> list[int]:
    """Passage ids, best first, from the sources whose stamps are given. With no vectors, `query` is not called."""
    held = [load(source, stamp) for source, stamp in stamps.items()]
    compared = [(each.ids, each.vectors) for each in held if len(each.ids)]
    blocks = [block for each in held for block in each.blocks.values()]
    if not (compared or blocks):
        return []
    asked = query()
    if blocks:
        compared.append(_read(sketches.likeliest(blocks, asked, max(SHORTLIST, limit))))
    ids = np.concatenate([each for each, _ in compared])
    distances = -np.concatenate([vectors @ asked for _, vectors in compared])
    best = np.argpartition(distances, limit)[:limit] if len(distances) > limit else np.arange(len(distances))
    return [int(pk) for pk in ids[best[np.argsort(distances[best], kind="stable")]]]


def warm_up() -> None:
    """So that a worker's first question does not wait for it."""
    for source, stamp in SourceStatus.objects.values_list("name", "stamp"):
        load(source, stamp)


def load(source: str, stamp: UUID) -> _Held:
    with _loading:
        held = _loaded.get(source) or _Held()
        if held.stamp != stamp:
            if term_counts.size() <= SMALL:
                held = _Held(stamp, *_brought_up_to_date(source, held))
            else:
                held = _Held(stamp, blocks=sketches.brought_up_to_date(source, held.blocks))
            _loaded[source] = held
        return held


def _brought_up_to_date(source: str, held: _Held) -> tuple[Ids, Floats]:
    """Ids are never reused and a vector never changes, so only new ids are read."""
    passages = Passage.objects.filter(source=source)
    # Two scans of small indexes: asking for the passages that have a vector would read the whole table.
    embedded = np.setdiff1d(_ids(passages), _ids(passages.filter(vector=None)), assume_unique=True)
    kept = np.isin(held.ids, embedded)
    ids, vectors = _read(np.setdiff1d(embedded, held.ids, assume_unique=True))
    return np.concatenate([held.ids[kept], ids]), np.concatenate([held.vectors[kept], vectors])


def _ids(passages: QuerySet[Passage]) -> Ids:
    return np.fromiter(passages.values_list("id", flat=True), np.int64)


def _read(ids: Ids) -> tuple[Ids, Floats]:
    """Those of the passages that are still there."""
    ordered, rows = sorted(ids.tolist()), Passage.objects.values_list("id", "vector")
    found = {
        pk: vector
        for at in range(0, len(ordered), ROWS_A_READ)
        for pk, vector in rows.filter(pk__in=ordered[at : at + ROWS_A_READ])
        if vector
    }
    return np.fromiter(found, np.int64), unpacked(b"".join(found.values()))
