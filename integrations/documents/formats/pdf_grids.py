"""The tables of a PDF that have borders, which show where each cell ends and which ones are merged."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from integrations.documents.formats.page import element
from integrations.documents.formats.pdf_rules import THIN, Box, RuledLines
from integrations.documents.formats.pdf_runs import TextRun

# Rows that are this far apart, in points, belong to two tables.
APART = 6

Grid = dict[Box, list[TextRun]]


def gather(runs: list[TextRun], rules: RuledLines) -> Iterator[TextRun | Grid]:
    """Each table takes the place of its first run."""
    cells: Grid = defaultdict(list)
    for run in runs:
        if box := rules.cell_around((run.left + run.right) / 2, run.y + 0.3 * run.size):
            cells[box].append(run)
    owners = {
        id(run): grid for grid in _touching(cells, rules) if _is_table(grid) for cell in grid.values() for run in cell
    }
    seen = set()
    for run in runs:
        if id(owner := owners.get(id(run), run)) not in seen:
            seen.add(id(owner))
            yield owner


def columns(grid: Grid) -> list[float]:
    return _distinct(box.left for box in grid)


def rows(grid: Grid, joined: Callable[[list[TextRun]], str]) -> list[str]:
    """The grid's rows, as HTML."""
    lefts, tops = columns(grid), _distinct(-box.top for box in grid)
    places: dict[tuple[int, int], str] = {}
    for box, runs in grid.items():
        across = [at for at, left in enumerate(lefts) if box.left - THIN <= left < box.right - THIN]
        down = [at for at, top in enumerate(tops) if -box.top - THIN <= top < -box.bottom - THIN]
        places |= {(row, column): "" for row in down for column in across}
        if down and across:
            places[down[0], across[0]] = element("td", joined(runs), colspan=len(across), rowspan=len(down))
    cells = ((places.get((row, column), "<td></td>") for column in range(len(lefts))) for row in range(len(tops)))
    return [element("tr", "".join(row)) for row in cells]


def _touching(cells: Grid, rules: RuledLines) -> Iterator[Grid]:
    grid: Grid = {}
    bottom = 0.0
    for box in sorted(cells, key=lambda box: (-box.top, box.left)):
        # An empty row has borders too.
        if grid and bottom - box.top > APART and not rules.cell_around(box.left + 2 * THIN, (bottom + box.top) / 2):
            yield grid
            grid = {}
        bottom = min(bottom, box.bottom) if grid else box.bottom
        grid[box] = cells[box]
    yield grid


def _is_table(grid: Grid) -> bool:
    """Whether a grid is a whole table: no frame, and with all the borders between its rows and columns."""
    by_row = defaultdict(list)
    for box, runs in grid.items():
        if len({round(run.y) for run in runs}) < len(runs):
            return False
        by_row[box.top].append(runs)
    stacked = (row for row in by_row.values() if len(row) > 1 and {len(runs) for runs in row} == {len(row[0])} != {1})
    figures = (runs for row in stacked for runs in row if all(any(map(str.isdigit, run.html)) for run in runs))
    return len(columns(grid)) > 1 and len(by_row) > 1 and next(figures, None) is None


def _distinct(places: Iterable[float]) -> list[float]:
    found: list[float] = []
    for place in sorted(places):
        if not found or place - found[-1] > THIN:
            found.append(place)
    return found
