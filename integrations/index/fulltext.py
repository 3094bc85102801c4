"""Search by words, on each database's own engine."""

from collections.abc import Collection

from django.db import connection

from integrations.words import terms

MAX_TERMS = 32

_SQLITE = """
    SELECT passage.id FROM passage_words JOIN integrations_passage AS passage ON passage.id = passage_words.rowid
    WHERE passage_words MATCH %s AND passage.source IN ({sources}) ORDER BY rank LIMIT %s
"""
_POSTGRESQL = """
    SELECT id FROM integrations_passage, to_tsquery('simple', %s) AS query
    WHERE to_tsvector('simple', terms) @@ query AND source IN ({sources})
    ORDER BY ts_rank(to_tsvector('simple', terms), query, 1) DESC, id LIMIT %s
"""


def matching(query: str, sources: Collection[str], limit: int) -> list[int]:
    """Passage ids, best first."""
    # Terms are letters and digits only, so none can be an operator.
    if not (wanted := list(dict.fromkeys(terms(query)))[:MAX_TERMS]):
        return []
    if connection.vendor == "sqlite":
        sql, expression = _SQLITE, " OR ".join(f'"{term}"' for term in wanted)
    else:
        sql, expression = _POSTGRESQL, " | ".join(wanted)
    with connection.cursor() as cursor:
        cursor.execute(sql.format(sources=", ".join(["%s"] * len(sources))), [expression, *sources, limit])
        return [row[0] for row in cursor.fetchall()]
