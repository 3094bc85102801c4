from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from integrations.index import fulltext, vectors
from integrations.models import Passage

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


def search(query: str, sources: Collection[str], limit: int) -> list[Hit]:
    """The best passages by words and by meaning, fused by reciprocal rank."""
    if not sources:
        return []
    by_meaning = [pk for pk, _ in vectors.nearest(query, sources, CANDIDATES)]
    scores: dict[int, float] = defaultdict(float)
    for ranking in (by_meaning, fulltext.matching(query, sources, CANDIDATES)):
        for rank, pk in enumerate(ranking):
            scores[pk] += 1 / (FUSION_OFFSET + rank)
    best = sorted(scores, key=lambda pk: -scores[pk])[:limit]
    rows = Passage.objects.filter(pk__in=best, source__in=sources).values_list(
        "pk", "source", "document__key", "document__version", "document__title", "document__url", "heading", "text"
    )
    hits = {row[0]: Hit(*row[1:]) for row in rows}
    return [hits[pk] for pk in best if pk in hits]
