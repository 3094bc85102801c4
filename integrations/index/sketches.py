"""A large index's vectors at one bit a dimension: enough to find the few hundred that are worth reading."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from uuid import UUID, uuid4

import numpy as np
from numpy.typing import NDArray

from integrations.encoders.encoder import Floats
from integrations.encoders.multilingual import DIMENSIONS
from integrations.models import Sketch

Ids = NDArray[np.int64]
Words = NDArray[np.uint64]

# The range of passage ids that one row covers. A change rewrites only its row, and each process rereads only that.
SPAN = 8192
WORDS = DIMENSIONS // 64
# So many are chosen by their bits against the question's bits, and then ranked against its whole vector.
ROUGH = 4000
# The embedder's mean vector. A bit says on which side of it a passage lies, so stored sketches depend on it.
CENTRE: Floats = np.load(Path(__file__).with_name("centre.npy"))


@dataclass(frozen=True)
class Block:
    stamp: UUID
    ids: Ids
    # A column for each passage, so that a scan runs along memory.
    signs: Words

    @classmethod
    def of(cls, row: Sketch) -> "Block":
        return cls(row.stamp, np.frombuffer(row.ids, "<i8"), np.frombuffer(row.signs, np.uint64).reshape(WORDS, -1))


def add(source: str, ids: Sequence[int], vectors: Floats) -> None:
    """In the transaction that stores these vectors."""
    new, signs = np.array(ids, np.int64), _packed(vectors > CENTRE)
    for number in np.unique(new // SPAN):
        held, inside = _stored(source, number), new // SPAN == number
        _store(source, number, np.append(held.ids, new[inside]), np.hstack([held.signs, signs[:, inside]]))


def remove(source: str, ids: Collection[int]) -> None:
    """In the transaction that deletes these passages."""
    for number in {pk // SPAN for pk in ids}:
        held = _stored(source, number)
        kept = ~np.isin(held.ids, list(ids))
        _store(source, number, held.ids[kept], held.signs[:, kept])


def brought_up_to_date(source: str, held: Mapping[int, Block]) -> dict[int, Block]:
    """A source's blocks by their numbers. Only those that changed are read."""
    rows = Sketch.objects.filter(source=source)
    stamps = dict(rows.values_list("number", "stamp"))
    blocks = {number: block for number, block in held.items() if stamps.get(number) == block.stamp}
    # One at a time, since PostgreSQL sends them as text of twice the size.
    changed = (row for number in stamps.keys() - blocks.keys() for row in rows.filter(number=number))
    return blocks | {row.number: Block.of(row) for row in changed}


def likeliest(blocks: Sequence[Block], question: Floats, count: int) -> Ids:
    """The passages that are likeliest to be the nearest."""
    # What the question shares with the centre, it shares with every passage.
    asked = question - CENTRE * (question @ CENTRE) / (CENTRE @ CENTRE)
    own = _packed(asked[None] > 0)
    distances = [np.bitwise_count(block.signs ^ own).sum(axis=0, dtype=np.uint16) for block in blocks]
    every = np.concatenate(distances)
    last = min(ROUGH, len(every)) - 1
    farthest = np.partition(every, last)[last]
    places = [np.flatnonzero(each <= farthest) for each in distances]
    # Thousands of copies of one passage may tie for the last place.
    kept = np.argsort(every[every <= farthest], kind="stable")[:ROUGH]
    ids = np.concatenate([block.ids[near] for block, near in zip(blocks, places, strict=True)])[kept]
    signs = np.hstack([block.signs[:, near] for block, near in zip(blocks, places, strict=True)])[:, kept]
    bits = np.unpackbits(np.ascontiguousarray(signs.T).view(np.uint8), axis=1)
    return ids[np.argsort(-np.einsum("ij,j", bits, asked))[:count]]


def _packed(bits: NDArray[np.bool_]) -> Words:
    return np.packbits(bits, axis=1).view(np.uint64).T


def _stored(source: str, number: int) -> Block:
    return Block.of(Sketch.objects.filter(source=source, number=number).first() or Sketch(ids=b"", signs=b""))


def _store(source: str, number: int, ids: Ids, signs: Words) -> None:
    row = Sketch.objects.filter(source=source, number=number)
    fields = {"stamp": uuid4(), "ids": ids.astype("<i8").tobytes(), "signs": signs.tobytes()}
    if not len(ids):
        row.delete()
    elif not row.update(**fields):
        Sketch.objects.create(source=source, number=number, **fields)
