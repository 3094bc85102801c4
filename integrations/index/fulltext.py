"""Search by words: each database's own engine finds candidates, and BM25 ranks them."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations
from typing import Any

from django.db import connection

from integrations.index import term_counts
from integrations.text.words import terms

MAX_TERMS = 32
CHARACTERS_READ = 2000
# How many matches the database may have to score. The commonest terms are left to the second ranking.
MATCHES = 5000
CANDIDATES = 100
# So many more are passages that hold several of a question's rarest so many terms.
TOGETHER, GROUPED_TERMS = 300, 5
K1, B, USUAL_TERMS = 1.2, 0.75, 75

_SQLITE = """
    SELECT passage.id, passage.terms FROM passage_words
    CROSS JOIN integrations_passage AS passage ON passage.id = passage_words.rowid
    WHERE passage_words MATCH %s AND passage.source IN ({sources}) {order} LIMIT %s
"""
# The offset keeps the planner from merging it with the query around it, and then parsing every row.
_HITS = """LATERAL (
    SELECT {} FROM integrations_passage
    WHERE to_tsvector('simple', terms) @@ plainto_tsquery('simple', words) AND source = ANY(%s) OFFSET 0
) AS hit"""
# PostgreSQL's own ranking takes no account of how rare a word is.
_POSTGRESQL_ANY = f"""
    SELECT id, terms FROM integrations_passage WHERE id IN (
        SELECT id FROM unnest(%s::text[], %s::float[]) AS asked (words, weight), {_HITS.format("id")}
        GROUP BY id ORDER BY sum(weight) DESC, id LIMIT %s
    )
"""
_POSTGRESQL_ALL = f"SELECT id, terms FROM unnest(%s::text[]) AS asked (words), {_HITS.format('id, terms')} LIMIT %s"


@dataclass(frozen=True)
class Terms:
    """A question's search terms. They are letters and digits only, so none can be an operator."""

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


def weigh(wordings: Sequence[str]) -> Terms:
    """Each wording of the question has an equal say."""
    wanted = [list(dict.fromkeys(terms(wording[:CHARACTERS_READ])))[:MAX_TERMS] for wording in wordings]
    every = list(dict.fromkeys(term for each in wanted for term in each))
    counts = term_counts.of([term_counts.EVERY, *every])
    size = counts.pop(term_counts.EVERY, 0)
    rarity = {term: math.log((size + 1) / (counts.get(term, 0) + 0.5)) for term in every}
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
        return [pk for pk, _ in _holding_any(list(asked.counts), asked, sources, limit)]
    scores = {pk: asked.score(Counter(held.split())) for pk, held in dict(_candidates(asked, sources)).items()}
    return sorted(scores, key=lambda pk: (-scores[pk], pk))[:limit]


def _candidates(asked: Terms, sources: Collection[str]) -> list[Any]:
    """The best holders of the rare terms, and then passages that hold several of the others together.

    Neither is more work in a larger index.
    """
    by_rarity = sorted(asked.counts, key=asked.counts.__getitem__)
    rare = sum(total <= MATCHES for total in accumulate(asked.counts[term] for term in by_rarity))
    if asked.size <= MATCHES:
        return _holding_any(by_rarity[: max(rare, 3)], asked, sources, CANDIDATES)
    found = _holding_any(by_rarity[:rare], asked, sources, CANDIDATES) if rare else []
    if rare < len(by_rarity):
        found += _holding_all(_groups(by_rarity, rare, asked), sources)
    return found


def _groups(by_rarity: list[str], rare: int, asked: Terms) -> list[tuple[str, ...]]:
    """Terms to look for together, the weightiest first. The last group is one term, which some passage does hold."""
    best = by_rarity[:GROUPED_TERMS]
    groups = [group for size in range(2, len(best) + 1) for group in combinations(best, size)]
    groups.sort(key=lambda group: -sum(asked.weights[term] for term in group))
    return [*groups, (by_rarity[rare],)]


def _holding_any(wanted: list[str], asked: Terms, sources: Collection[str], limit: int) -> list[Any]:
    """The ids and terms of the best."""
    if connection.vendor == "postgresql":
        return _rows(_POSTGRESQL_ANY, [wanted, [asked.weights[term] for term in wanted], list(sources), limit])
    return _from_sqlite(" OR ", wanted, sources, "ORDER BY rank", limit)


def _holding_all(groups: list[tuple[str, ...]], sources: Collection[str]) -> list[Any]:
    """The ids and terms of the first that are found, since ranking would read them all."""
    if connection.vendor == "postgresql":
        return _rows(_POSTGRESQL_ALL, [[" ".join(group) for group in groups], list(sources), TOGETHER])
    found: list[Any] = []
    for group in groups:
        if len(found) < TOGETHER:
            found += _from_sqlite(" AND ", group, sources, "", TOGETHER - len(found))
    return found


def _from_sqlite(operator: str, wanted: Sequence[str], sources: Collection[str], order: str, limit: int) -> list[Any]:
    sql = _SQLITE.format(sources=", ".join(["%s"] * len(sources)), order=order)
    return _rows(sql, [operator.join(f'"{term}"' for term in wanted), *sources, limit])


def _rows(sql: str, parameters: Sequence[Any]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())
