"""Finds the passages that best match a question, by meaning and by words."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import QuerySet

from integrations.db.prepared import prepared
from integrations.documents.passages import Piece
from integrations.encoders.encoder import Floats
from integrations.encoders.multilingual import embed_passages, embed_query
from integrations.index import fulltext, vectors
from integrations.models import Passage, SourceStatus
from integrations.text.language import ENGLISH, language_of
from integrations.text.words import terms

# From each of the two searches.
CANDIDATES = 24
# The rest are on the scale of a cosine. None depends on the size of the index, so a match means the same everywhere.
# What the words can add. In another language than the documents', few of them can match.
WORDS_IN_ENGLISH, WORDS_ELSEWHERE = 0.35, 0.15
# A stub under a fitting heading is near the question, and seldom answers it.
SHORT_COST, FULL_TERMS = 0.01, 90
OUTDATED_COST = 0.06


@dataclass(frozen=True)
class Hit:
    source: str
    document: str
    version: str
    title: str
    url: str
    outdated: bool
    heading: str
    text: str
    anchor: str
    opens: bool
    closes: bool
    # As `Matcher.match` gives it. None while the passage has no vector.
    match: float | None = None

    @property
    def piece(self) -> Piece:
        return Piece(self.heading, self.text, self.anchor, self.opens, self.closes)


class Matcher:
    """A question as the search reads it. `in_thread` is a follow-up after the messages before it.

    A follow-up says little by itself, so that wording counts twice. The bare one counts too, for a new subject.
    """

    def __init__(self, query: str, in_thread: str = "") -> None:
        self._wordings = [query] if in_thread in ("", query) else [query, in_thread, in_thread]
        self.language = language_of(in_thread or query)
        self._words = WORDS_IN_ENGLISH if self.language == ENGLISH else WORDS_ELSEWHERE

    @cached_property
    def stamps(self) -> dict[str, UUID]:
        return dict(_stamps())

    @cached_property
    def vector(self) -> Floats:
        return np.asarray(np.mean([embed_query(wording) for wording in self._wordings], axis=0))

    @cached_property
    def terms(self) -> fulltext.Terms:
        return fulltext.weigh(self._wordings)

    def match(self, cosine: float, held: Counter[str]) -> float:
        """About 0.5 for a passage on another subject, and up to about 1.1."""
        shortness = math.log(FULL_TERMS / min(held.total() + 1, FULL_TERMS))
        return cosine + self._words * self.terms.score(held) - SHORT_COST * shortness

    def matches(self, texts: Sequence[str]) -> list[float]:
        """Scores passages that the index does not hold."""
        if not texts:
            return []
        cosines = embed_passages(texts) @ self.vector
        return [self.match(float(cosine), Counter(terms(text))) for cosine, text in zip(cosines, texts, strict=True)]


def search(query: str, sources: Collection[str], limit: int, in_thread: str = "") -> list[Hit]:
    """The hits, best first. Each search proposes candidates, and then all are scored alike from their rows."""
    if not sources:
        return []
    matcher = Matcher(query, in_thread)
    stamps = {name: matcher.stamps[name] for name in sources if name in matcher.stamps}
    count = max(limit, CANDIDATES)
    ids = {*vectors.nearest(lambda: matcher.vector, stamps, count), *fulltext.matching(matcher.terms, sources, count)}
    rows = [row for row in (_passages(*ids) if ids else ()) if row[3] in sources]
    cosines = {pk: float(vectors.unpacked(vector)[0] @ matcher.vector) for pk, vector, *_ in rows if vector}
    # Until it has a vector, a passage competes by its words.
    usual = max(cosines.values(), default=0) / 2 + min(cosines.values(), default=0) / 2
    scored = []
    for pk, _, held, *stored in rows:
        match = matcher.match(cosines.get(pk, usual), Counter(held.split()))
        hit = replace(Hit(*stored), match=match if pk in cosines else None)
        scored.append((OUTDATED_COST * hit.outdated - match, pk, hit))
    return [hit for *_, hit in sorted(scored)[:limit]]


@prepared
def _stamps() -> QuerySet[SourceStatus, tuple[str, UUID]]:
    return SourceStatus.objects.values_list("name", "stamp")


@prepared
def _passages(*ids: int) -> QuerySet[Passage, Any]:
    return Passage.objects.filter(pk__in=ids).values_list(
        *("pk", "vector", "terms", "source"),
        *("document__key", "document__version", "document__title", "document__url", "document__outdated"),
        *("heading", "text", "anchor", "opens", "closes"),
    )
