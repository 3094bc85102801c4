"""A sheet's rows as tables, with the titles and remarks that people put above and between them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from integrations.documents.formats.page import element

LOOKAHEAD = 12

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
        while not table and group and _is_remark(group[0], group[1:LOOKAHEAD]):
            yield [group.pop(0)]
        table += group if table else _with_spanning_names(group)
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


def _is_remark(row: Row, below: list[Row]) -> bool:
    """A title, or a name and its value such as an export's date, above a table's head."""
    if _filled(row) == 1:
        # Unless it stands over some of the columns, and names them.
        return not (below and below[0] and below[0][0].html and not row[0].html)
    head = next((each for each in below if _filled(each) > 2), None)
    is_pair = _filled(row) == _filled(row[:2]) == 2 and (_has_figures(row) or row[0].html.endswith(":"))
    return (
        head is not None
        and not _has_figures(head)
        and (is_pair or _filled(row[:2]) == _filled(row) < _filled(head) - 1)
    )


def _with_spanning_names(group: list[Row]) -> list[Row]:
    """A CSV file has no merges, so a name over several columns is followed by empty cells."""
    if len(group) < 3 or any(cell.columns > 1 or cell.rows > 1 for cell in group[0]) or _has_figures(group[1]):
        return group
    first, second = group[0], group[1]
    starts = [at for at, cell in enumerate(first) if cell.html or not at]
    if _filled(second) < len(starts) + 2 or not any(map(_has_figures, group[2:LOOKAHEAD])):
        return group
    spans = pairwise([*starts, max(len(first), len(second))])
    return [[Cell(first[start].html, end - start) for start, end in spans], *group[1:]]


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
        return element("p", "; ".join(cell.html for cell in rows[0] if cell.html).replace(":; ", ": "))
    cells = ("".join(f'<td colspan="{c.columns}" rowspan="{c.rows}">{c.html}</td>' for c in row) for row in rows)
    return element("table", "".join(element("tr", each) for each in cells))
