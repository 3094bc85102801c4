"""How many passages hold each term. The databases' own engines can only count them one by one."""

import json
from collections import Counter
from collections.abc import Collection, Iterable

from django.db import connection

# Every passage counts as holding it, so its count is the size of the index.
EVERY = ""
# Terms that begin with the same so many characters are counted as one. PostgreSQL refuses to index a long text.
LONGEST = 100

_TABLE = "integrations_termcount"
_PAIRS = {"sqlite": "json_each(%s)", "postgresql": "json_each_text(%s::json)"}


def tally(passages: Iterable[str]) -> Counter[str]:
    """Each passage is given as its row's `terms`."""
    counts: Counter[str] = Counter()
    for held in passages:
        counts.update({EVERY, *(term[:LONGEST] for term in held.split())})
    return counts


def change(source: str, added: Counter[str], removed: Counter[str]) -> None:
    """In the transaction that adds and removes the passages that were tallied."""
    changes = {term: by for term in added.keys() | removed.keys() if (by := added[term] - removed[term])}
    pairs = _PAIRS[connection.vendor]
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {_TABLE} (term, source, passages) SELECT key, %s, CAST(value AS integer) FROM {pairs} "
            f"WHERE true ON CONFLICT (term, source) DO UPDATE SET passages = {_TABLE}.passages + excluded.passages",
            [source, json.dumps(changes, ensure_ascii=False)],
        )
        # A word that is gone from the sources must not linger here.
        if fewer := {term: by for term, by in changes.items() if by < 0}:
            cursor.execute(
                f"DELETE FROM {_TABLE} WHERE source = %s AND passages <= 0 AND term IN (SELECT key FROM {pairs})",
                [source, json.dumps(fewer, ensure_ascii=False)],
            )


def of(wanted: Collection[str]) -> dict[str, int]:
    """For each of these terms that any passage holds."""
    places = ", ".join(["%s"] * len(wanted))
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT term, sum(passages) FROM {_TABLE} WHERE term IN ({places}) GROUP BY term",
            [term[:LONGEST] for term in wanted],
        )
        counts = dict(cursor.fetchall())
    return {term: count for term in wanted if (count := counts.get(term[:LONGEST]))}


def size() -> int:
    return of([EVERY]).get(EVERY, 0)
