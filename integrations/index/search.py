from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

from django.db.models import QuerySet

from integrations.db.prepared import prepared
from integrations.index import fulltext, vectors
from integrations.models import Passage, SourceStatus

CANDIDATES = 30
FUSION_OFFSET = 60


@dataclass(frozen=True)
class Hit:
    source: str
    document: str
    version: str
    title: str
    url: str
    heading: str
    text: str


def search(query: str, sources: Collection[str], limit: int, in_thread: str = "") -> list[Hit]:
    """The best passages by words and by meaning, fused by reciprocal rank.

    `in_thread` is a follow-up with the message before it. Both count, since the subject may have changed.
    """
    if not sources:
        return []
    stamps = dict(_stamps())
    shelves, size = {name: stamps[name] for name in sources if name in stamps}, _size(frozenset(stamps.values()))
    rankings = []
    for wording in dict.fromkeys([query, in_thread or query]):
        rankings += [
            vectors.nearest(wording, shelves, CANDIDATES),
            fulltext.matching(wording, sources, CANDIDATES, size),
        ]
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, pk in enumerate(ranking):
            scores[pk] += 1 / (FUSION_OFFSET + rank)
    best = sorted(scores, key=lambda pk: -scores[pk])[:limit]
    hits = {row[0]: Hit(*row[1:]) for row in (_passages(*best) if best else ())}
    return [hits[pk] for pk in best if pk in hits and hits[pk].source in sources]


@prepared
def _stamps() -> QuerySet[SourceStatus, tuple[str, UUID]]:
    return SourceStatus.objects.values_list("name", "stamp")


@prepared
def _passages(*ids: int) -> QuerySet[Passage, tuple[int, str, str, str, str, str, str, str]]:
    return Passage.objects.filter(pk__in=ids).values_list(
        "pk", "source", "document__key", "document__version", "document__title", "document__url", "heading", "text"
    )


@lru_cache(maxsize=1)
def _size(stamps: frozenset[UUID]) -> int:
    """Counted again whenever a source's stamp changes."""
    return Passage.objects.count()
