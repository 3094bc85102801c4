"""Search by meaning, over vectors that each process keeps in memory."""

import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from uuid import UUID

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from integrations.encoders.encoder import Floats
from integrations.encoders.multilingual import DIMENSIONS
from integrations.models import Passage

# A change copies only the blocks that it touches.
BLOCK_ROWS = 900

Ids = NDArray[np.int64]


@dataclass(frozen=True)
class _Block:
    ids: Ids
    vectors: Floats


@dataclass(frozen=True)
class _SourceVectors:
    stamp: UUID | None
    blocks: list[_Block]


_loading = threading.Lock()
_loaded: dict[str, _SourceVectors] = {}


def packed(vector: Floats) -> bytes:
    """The vector as the database stores it. Half precision changes no ranking."""
    return vector.astype(np.float16).tobytes()


def unpacked(stored: bytes | memoryview) -> Floats:
    return np.frombuffer(stored, np.float16).astype(np.float32).reshape(-1, DIMENSIONS)


def nearest(query: Callable[[], Floats], stamps: Mapping[str, UUID], limit: int) -> list[int]:
    """Passage ids, best first, from the sources whose stamps are given. With no vectors, `query` is not called."""
    if not (blocks := [block for source, stamp in stamps.items() for block in _vectors_of(source, stamp).blocks]):
        return []
    asked = query()
    distances = -np.concatenate([block.vectors @ asked for block in blocks])
    best = np.argpartition(distances, limit)[:limit] if len(distances) > limit else np.arange(len(distances))
    return [int(pk) for pk in _ids_in(blocks)[best[np.argsort(distances[best], kind="stable")]]]


def _vectors_of(source: str, stamp: UUID) -> _SourceVectors:
    with _loading:
        vectors = _loaded.get(source, _SourceVectors(None, []))
        if vectors.stamp != stamp:
            vectors = _loaded[source] = _SourceVectors(stamp, _brought_up_to_date(source, vectors.blocks))
        return vectors


def _brought_up_to_date(source: str, blocks: list[_Block]) -> list[_Block]:
    """Ids are never reused and a vector never changes, so only new ids are read."""
    passages = Passage.objects.filter(source=source)
    # Two scans of small indexes: asking for the passages that have a vector would read the whole table.
    embedded = np.setdiff1d(_ids(passages), _ids(passages.filter(vector=None)), assume_unique=True)
    held = _ids_in(blocks)
    if len(gone := np.setdiff1d(held, embedded, assume_unique=True)):
        blocks = [_without(block, gone) for block in blocks]
    new = np.sort(np.setdiff1d(embedded, held, assume_unique=True))
    return list(_joined([*blocks, *(_read(new[at : at + BLOCK_ROWS]) for at in range(0, len(new), BLOCK_ROWS))]))


def _ids(passages: QuerySet[Passage]) -> Ids:
    return np.fromiter(passages.values_list("id", flat=True), np.int64)


def _ids_in(blocks: list[_Block]) -> Ids:
    return np.concatenate([np.empty(0, np.int64), *(block.ids for block in blocks)])


def _read(ids: Ids) -> _Block:
    rows = dict(Passage.objects.filter(pk__in=ids.tolist()).exclude(vector=None).values_list("id", "vector"))
    return _Block(np.fromiter(rows, np.int64), unpacked(b"".join(filter(None, rows.values()))))


def _without(block: _Block, gone: Ids) -> _Block:
    kept = ~np.isin(block.ids, gone)
    return block if kept.all() else _Block(block.ids[kept], block.vectors[kept])


def _joined(blocks: list[_Block]) -> Iterator[_Block]:
    """Joins small neighbours, so that many little changes do not slow the search."""
    last = None
    for block in blocks:
        if last and len(last.ids) + len(block.ids) <= BLOCK_ROWS:
            block = _Block(_ids_in([last, block]), np.concatenate([last.vectors, block.vectors]))
        elif last:
            yield last
        last = block
    if last:
        yield last
