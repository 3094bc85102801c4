"""A sheet's rows as tables, with the titles and remarks that people put above and between them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from integrations.documents.formats.page import element

_FIGURE = re.compile(r"\W{0,2}\d")


@dataclass(frozen=True)
class Cell:
    # A cell that a merge covers is left out of its row.
    html: str = ""
    columns: int = 1
    rows: int = 1
    is_bold: bool = False


Row = list[Cell]


def as_html(rows: Iterable[Row]) -> str:
    return "".join(_html(part) for part in _parts(rows))


def _parts(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Each is a table, or a row that holds one text. An empty row alone does not end a table."""
    table: list[Row] = []
    for group in _groups(rows):
        if table and _starts_anew(table, group):
            yield table
            table = []
        while not table and group and _filled(group[0]) == 1 and not _heads(group):
            yield [group.pop(0)]
        table += group
    if table:
        yield table


def _groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    group: list[Row] = []
    merged = 0
    for row in rows:
        merged = max([merged - 1, *(cell.rows for cell in row if cell.rows > 1)])
        if _filled(row) or merged > 0:
            group.append(row)
        elif group:
            yield group
            group = []
    if group:
        yield group


def _heads(group: list[Row]) -> bool:
    """Whether the one text of the first row names some of the columns below it, and is no title."""
    return len(group) > 1 and not group[0][0].html and bool(group[1] and group[1][0].html)


def _starts_anew(table: list[Row], group: list[Row]) -> bool:
    first = group[0]
    if _filled(first) == 1:
        return len(group) == 1 or not _has_figures(group[1])
    is_head = all(cell.is_bold for cell in first if cell.html) or _has_figures(table[-1])
    return len(group) > 1 and is_head and not _has_figures(first[1:])


def _filled(row: Row) -> int:
    return sum(bool(cell.html) for cell in row)


def _has_figures(row: Row) -> bool:
    return any(_FIGURE.match(cell.html) for cell in row)


def _html(rows: list[Row]) -> str:
    if len(rows) == 1:
        return element("p", "; ".join(cell.html for cell in rows[0] if cell.html))
    cells = ("".join(f'<td colspan="{c.columns}" rowspan="{c.rows}">{c.html}</td>' for c in row) for row in rows)
    return element("table", "".join(element("tr", each) for each in cells))
