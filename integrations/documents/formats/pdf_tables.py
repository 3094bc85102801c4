"""The rows of a PDF that stand in columns, as a table."""

from collections.abc import Callable, Iterator
from itertools import groupby, pairwise

from integrations.documents.formats.page import element
from integrations.documents.formats.pdf_rows import TextRow
from integrations.documents.formats.pdf_runs import TextRun

# In units of the font's size, the widest gap between two rows of a table.
ROW_GAP = 3.2

Span = tuple[float, float]


def continues(table: list[TextRow], row: TextRow, following: list[TextRow]) -> bool:
    lowest = min(run.y for cell in table[-1].cells for run in cell)
    on_new_page = row.page != table[-1].page
    if not on_new_page and not -row.first.size < lowest - row.top < ROW_GAP * row.first.size:
        return False
    columns = _columns(table[:20])
    places = [_overlapping(_span(cell), columns) for cell in row.cells]
    if len(row.cells) > 1:
        # Another table's head may follow at once.
        is_head = row.first.is_bold and all(cell[0].is_bold for cell in row.cells) and len(table) > 1
        return (not is_head or not on_new_page or row.html == table[0].html) and (len(table) == 1 or any(places))
    goes_on = any(len(each.cells) > 1 and each.page == row.page for each in following)
    is_close = lowest - row.first.y < 1.4 * row.first.size
    return (
        not on_new_page and len(places[0]) == 1 and is_close and (goes_on or places[0] != [0] or row.html[:1].islower())
    )


def write(rows: list[TextRow], joined: Callable[[list[TextRun]], str], anchor: Callable[[int], str]) -> Iterator[str]:
    """A table for each page that it runs over, each with the head."""
    columns = _columns(rows)
    rows = [TextRow(row.page, [part for cell in row.cells for part in _parted(cell, columns)]) for row in rows]
    columns = _columns(rows)
    placed: list[tuple[int, list[list[TextRun]]]] = []
    for row in rows:
        cells: list[list[TextRun]] = [[] for _ in columns]
        for cell in row.cells:
            span = _span(cell)
            nearest = min(range(len(columns)), key=lambda at: abs(columns[at][0] - span[0]))
            cells[(_overlapping(span, columns) or [nearest])[0]] += cell
        if placed and _is_rest_of_row(cells, row):
            placed[-1] = placed[-1][0], [a + b for a, b in zip(placed[-1][1], cells, strict=True)]
        else:
            placed.append((row.page, cells))
    lines = [
        (page, element("tr", "".join(element("td", joined(cell) if cell else "") for cell in cells)))
        for page, cells in placed
    ]
    head = lines[0][1]
    for page, part in groupby(lines, key=lambda line: line[0]):
        yield anchor(page) + element("table", head + "".join(line for _, line in part if line != head))


def _parted(cell: list[TextRun], columns: list[Span]) -> list[list[TextRun]]:
    """A long value may come so near the next that the two were taken for one."""
    is_two = len(cell) == 1 and len(_overlapping(_span(cell), columns)) > 1
    return [[part] for part in cell[0].parts()] if is_two else [cell]


def _is_rest_of_row(cells: list[list[TextRun]], row: TextRow) -> bool:
    """Some files draw a row line by line. A further line has empty cells, and the others start in lower case."""
    return not all(cells) and all(cell[0].html[:1].islower() for cell in row.cells)


def _columns(rows: list[TextRow]) -> list[Span]:
    """A table's columns, from its fullest rows, since a cell in any other may be a merged one."""
    columns: list[Span] = []
    for row in sorted(rows, key=lambda row: -len(row.cells)):
        spans = list(map(_span, row.cells))
        places = [_overlapping(span, columns) for span in spans]
        for span, found in zip(spans, places, strict=True):
            if not found:
                columns.append(span)
            elif len(found) == 1 and places.count(found) == 1:
                columns[found[0]] = min(columns[found[0]][0], span[0]), max(columns[found[0]][1], span[1])
        columns.sort()
    # A figure set to the right need not overlap a name set to the left, yet no row has both.
    width = max(len(row.cells) for row in rows)
    full = [row for row in rows if len(row.cells) == width]
    if len(columns) > width and len(full) > 1 and full[0] is rows[0]:
        spans_by_column = ([_span(row.cells[at]) for row in full] for at in range(width))
        ranked = [(min(left for left, _ in each), max(right for _, right in each)) for each in spans_by_column]
        if all(a[1] < b[0] for a, b in pairwise(ranked)):
            return ranked
    return columns


def _span(cell: list[TextRun]) -> Span:
    return min(run.left for run in cell), max(run.right for run in cell)


def _overlapping(span: Span, columns: list[Span]) -> list[int]:
    return [at for at, (left, right) in enumerate(columns) if span[0] < right and left < span[1]]
