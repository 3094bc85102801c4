"""Search by words: each database's own engine finds candidates, and BM25 ranks them."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from django.db import connection

from integrations.text.words import terms

MAX_TERMS = 32
CHARACTERS_READ = 2000
# How many matches the database may have to score. The commonest terms are left to the second ranking.
MATCHES = 5000
# A term in more passages than this weighs as if it were in this many.
COMMON = 20_000
CANDIDATES = 100
K1, B, USUAL_TERMS = 1.2, 0.75, 75

_HOLDS = "to_tsvector('simple', terms) @@ plainto_tsquery('simple', {})"
_HOLDING = {
    "sqlite": "passage_words WHERE passage_words MATCH '\"' || %s || '\"'",
    "postgresql": f"integrations_passage WHERE {_HOLDS.format('%s')}",
}
_SQLITE = """
    SELECT passage.id, passage.terms FROM passage_words
    CROSS JOIN integrations_passage AS passage ON passage.id = passage_words.rowid
    WHERE passage_words MATCH %s AND passage.source IN ({sources}) ORDER BY rank LIMIT %s
"""
# PostgreSQL's own ranking takes no account of how rare a word is.
_POSTGRESQL = f"""
    SELECT id, terms FROM integrations_passage WHERE id IN (
        SELECT id FROM unnest(%s::text[], %s::float[]) AS asked (term, weight),
        LATERAL (SELECT id FROM integrations_passage WHERE {_HOLDS.format("term")} AND source = ANY(%s) OFFSET 0) AS hit
        GROUP BY id ORDER BY sum(weight) DESC, id LIMIT %s
    )
"""


@dataclass(frozen=True)
class Terms:
    """A question's. They are letters and digits only, so none can be an operator."""

    # Rarer ones weigh more. The weights add up to 1, with those of the terms that no passage holds.
    weights: dict[str, float]
    # How many passages hold each term that any does, and how many there are in the whole index.
    counts: dict[str, int]
    size: int

    def score(self, held: Counter[str]) -> float:
        """BM25, as a share of the most that a passage could score."""
        damping = K1 * (1 - B + B * held.total() / USUAL_TERMS)
        return sum(
            weight * held[term] / (held[term] + damping) for term, weight in self.weights.items() if term in held
        )


def weigh(wordings: Sequence[str], size: int) -> Terms:
    """Each wording of the question has an equal say."""
    wanted = [list(dict.fromkeys(terms(wording[:CHARACTERS_READ])))[:MAX_TERMS] for wording in wordings]
    every = list(dict.fromkeys(term for each in wanted for term in each))
    counts = _counts(every) if every else {}
    rarity = {term: math.log((max(size, counts.get(term, 0)) + 1) / (counts.get(term, 0) + 0.5)) for term in every}
    weights = dict.fromkeys(every, 0.0)
    for each in wanted:
        whole = len(wanted) * sum(rarity[term] for term in each)
        weights |= {term: weights[term] + rarity[term] / whole for term in each}
    return Terms(weights, counts, size)


def matching(asked: Terms, sources: Collection[str], limit: int) -> list[int]:
    """Passage ids, best first."""
    if not asked.counts:
        return []
    if connection.vendor == "sqlite" and asked.size <= MATCHES:
        return [pk for pk, _ in _from_sqlite(list(asked.counts), "OR", sources, limit)]
    scores = {pk: asked.score(Counter(held.split())) for pk, held in _candidates(asked.counts, asked.weights, sources)}
    return sorted(scores, key=lambda pk: (-scores[pk], pk))[:limit]


def _counts(wanted: list[str]) -> dict[str, int]:
    """How many passages hold each term that any does."""
    count = f"(SELECT count(*) FROM (SELECT 1 FROM {_HOLDING[connection.vendor]} LIMIT {COMMON}) AS holding)"
    if connection.vendor == "postgresql":  # With a limit, its planner would parse every row instead of using the index.
        count = f"(SELECT count(*) FROM {_HOLDING[connection.vendor]})"
    [counts] = _rows(f"SELECT {', '.join([count] * len(wanted))}", wanted)
    return {term: count for term, count in zip(wanted, counts, strict=True) if count}


def _candidates(counts: dict[str, int], weights: dict[str, float], sources: Collection[str]) -> list[Any]:
    by_rarity = sorted(counts, key=counts.__getitem__)
    totals = accumulate(counts[term] for term in by_rarity)
    rare = [term for term, total in zip(by_rarity, totals, strict=True) if total <= MATCHES]
    if connection.vendor == "postgresql":
        used = by_rarity[: max(len(rare), 3)]
        return _rows(_POSTGRESQL, [used, [weights[term] for term in used], list(sources), CANDIDATES])
    found = _from_sqlite(rare, "OR", sources, CANDIDATES) if rare else []
    if len(found) < CANDIDATES and (common := by_rarity[len(rare) :][:3]):
        found += _from_sqlite(common, "AND", sources, CANDIDATES)
    return found


def _from_sqlite(wanted: list[str], operator: str, sources: Collection[str], limit: int) -> list[Any]:
    expression = f" {operator} ".join(f'"{term}"' for term in wanted)
    return _rows(_SQLITE.format(sources=", ".join(["%s"] * len(sources))), [expression, *sources, limit])


def _rows(sql: str, parameters: Sequence[Any]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())
