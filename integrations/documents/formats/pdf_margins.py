"""A PDF's running heads, footers and page numbers."""

import re
from collections import defaultdict
from itertools import pairwise

from integrations.documents.formats.pdf_rows import TextRow

# The share of a page's height, at each end, in which they may stand.
MARGIN = 0.12
# A line this many times its font's size from the rest is set apart.
APART = 2.0

_PAGE_NUMBER = re.compile(
    r"(?:(?:page|p\.|seite|página)\s*)?\W*(?:\d{1,4}|[ivx]{1,5})(?:\s*(?:/|of|von|de)\s*\d+)?\W*", re.I
)


def take_out(pages: list[list[TextRow]], heights: list[float]) -> list[TextRow]:
    """Removes heads and footers from the pages. Returns one copy of each with words, since it may state a fact."""
    edges = [row for rows, height in zip(pages, heights, strict=True) for row in _at_edges(rows, height)]
    copies: dict[tuple[str, int], list[TextRow]] = defaultdict(list)
    for row in edges:
        for key in _keys(row):
            copies[key].append(row)
    repeated = [rows for rows in copies.values() if len({row.page for row in rows}) > 1]
    numbers = {id(row) for row in edges if _PAGE_NUMBER.fullmatch(row.html)}
    gone = numbers | {id(row) for rows in repeated for row in rows}
    for rows in pages:
        rows[:] = [row for row in rows if id(row) not in gone]
    return list({rows[0].html: rows[0] for rows in repeated if id(rows[0]) not in numbers}.values())


def asides(rows: list[TextRow], height: float) -> list[TextRow]:
    """The lines at the foot of a page that are no part of its running text: a footer of its own, or footnotes."""
    return [row for row in _at_edges(rows, height) if row.first.y < height / 2]


def _at_edges(rows: list[TextRow], height: float) -> list[TextRow]:
    """The rows in each margin that a gap parts from the rest."""
    found: list[TextRow] = []
    for from_top in (True, False):
        ordered = sorted(rows, key=lambda row: row.first.y, reverse=from_top)
        for count, (row, inner) in enumerate(pairwise(ordered[:4]), 1):
            if row.grid or not 0 <= (height - row.first.y if from_top else row.first.y) <= MARGIN * height:
                break
            # A table's rows may stand as far apart.
            in_table = (
                len(row.cells) > 1 and len(inner.cells) > 1 and abs(row.first.y - inner.first.y) < 4 * row.first.size
            )
            if abs(row.first.y - inner.first.y) > APART * row.first.size and not in_table:
                found += ordered[:count]
                break
    return found


def _keys(row: TextRow) -> set[tuple[str, int]]:
    """What its copies share: all of its text, or all but a number that rises with the page."""
    numbers = re.finditer(r"\d{1,4}", text := row.html)
    return {(text, 0), *((f"{text[: n.start()]}#{text[n.end() :]}", int(n[0]) - row.page) for n in numbers)}
