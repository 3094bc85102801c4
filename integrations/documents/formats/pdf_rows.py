"""The runs of a PDF's page as lines of prose and rows of tables."""

from dataclasses import dataclass, field
from typing import Any

from integrations.documents.formats import pdf_grids
from integrations.documents.formats.pdf_grids import Grid
from integrations.documents.formats.pdf_rules import RuledLines
from integrations.documents.formats.pdf_runs import TextRun, runs_of

# A cell without borders wraps to at most this many lines. Beyond that, text side by side is in columns.
CELL_LINES = 8


@dataclass
class TextRow:
    """A line of prose, or the cells of a table's row, each with its lines."""

    page: int
    cells: list[list[TextRun]] = field(default_factory=list)
    # A whole table with borders stands as one row, and `cells` has its cells in any order.
    grid: Grid | None = None

    @property
    def top(self) -> float:
        return max(cell[0].y for cell in self.cells)

    @property
    def first(self) -> TextRun:
        return self.cells[0][0]

    @property
    def html(self) -> str:
        return " ".join(run.html for cell in self.cells for run in cell)


def rows_of(page: Any, number: int) -> list[TextRow]:
    """A page's rows in the order in which the file draws them, which is how its maker meant them to be read."""
    rows: list[TextRow] = []
    rules = RuledLines(page)
    for run in pdf_grids.gather(list(runs_of(page, rules)), rules):
        last = rows[-1].cells[-1][-1] if rows and not rows[-1].grid else None
        if not isinstance(run, TextRun):
            rows.append(TextRow(number, list(run.values()), run))
        elif last and run.left >= last.right and -0.7 * run.size * CELL_LINES < run.y - last.y and _beside(rows, run):
            rows[-1].cells.append([run])
        elif last and len(rows[-1].cells) > 1 and _wraps(rows[-1], run):
            rows[-1].cells[-1].append(run)
        else:
            rows.append(TextRow(number, [[run]]))
    return rows


def _beside(rows: list[TextRow], run: TextRun) -> bool:
    """Whether it opens a further cell of the last row. Lines that prove to be that row's first cell are joined."""
    if len(rows[-1].cells) > 1:
        ys = [each.y for cell in rows[-1].cells for each in cell]
        return min(ys) - 0.7 * run.size <= run.y <= max(ys) + CELL_LINES * run.size
    if run.y < rows[-1].first.y - 0.7 * run.size:
        return False
    start = len(rows) - 1
    while start and len(rows[start - 1].cells) == 1 and _is_left_of(rows[start - 1].first, run, rows[start].first):
        start -= 1
    if len(rows) - start > CELL_LINES or run.y - rows[start].first.y > CELL_LINES * run.size:
        return False
    rows[start:] = [TextRow(rows[start].page, [[row.first for row in rows[start:]]])]
    return True


def _is_left_of(line: TextRun, run: TextRun, below: TextRun) -> bool:
    return below.y < line.y <= run.y + 0.8 * run.size and line.right <= run.left


def _wraps(row: TextRow, run: TextRun) -> bool:
    last, before = row.cells[-1][-1], max(each.right for each in row.cells[-2])
    return 0 < last.y - run.y < 1.4 * run.size and run.left > before and run.left < last.right
