"""Search by meaning, over vectors that each process keeps in memory."""

import threading
from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

import numpy as np

from integrations.encoders.embedding import DIMENSIONS, embed_question
from integrations.encoders.encoder import Floats
from integrations.models import Passage, SourceStatus


@dataclass(frozen=True)
class _Shelf:
    stamp: UUID
    ids: list[int]
    vectors: Floats


_loading = threading.Lock()
_shelves: dict[str, _Shelf] = {}


def nearest(query: str, sources: Collection[str], limit: int) -> list[tuple[int, float]]:
    """Passage ids with their cosine similarity, best first."""
    asked = embed_question(query)
    found: list[tuple[int, float]] = []
    for name, stamp in SourceStatus.objects.filter(name__in=sources).values_list("name", "stamp"):
        shelf = _shelf(name, stamp)
        scores = shelf.vectors @ asked
        best = np.argpartition(-scores, limit)[:limit] if len(scores) > limit else range(len(scores))
        found += [(shelf.ids[row], float(scores[row])) for row in best]
    return sorted(found, key=lambda hit: -hit[1])[:limit]


def _shelf(source: str, stamp: UUID) -> _Shelf:
    with _loading:
        if source not in _shelves or _shelves[source].stamp != stamp:
            rows = list(Passage.objects.filter(source=source).exclude(vector=None).values_list("id", "vector"))
            vectors = np.frombuffer(b"".join(vector for _, vector in rows if vector), dtype=np.float32)
            _shelves[source] = _Shelf(stamp, [pk for pk, _ in rows], vectors.reshape(-1, DIMENSIONS))
        return _shelves[source]
