"""An HTML table as a Markdown one, with each value under its own column however cells were merged."""

import re
from collections.abc import Callable
from itertools import count

from lxml.html import HtmlElement

from integrations.documents.formats.page import HEADINGS, words_of

MAX_COLUMNS = 1000
SAMPLE_ROWS = 20

_YEAR = re.compile(r"^\D*(?:19|20)\d\d\D*$")

# A merged cell stands in each place that it covers.
Row = list[HtmlElement | None]
Blocks = Callable[[HtmlElement], list[str]]


def holds_data(table: HtmlElement) -> bool:
    """Whether a table holds data, and does not only lay out a page."""
    rows = [_cells(row) for row in _rows(table)]
    if table.get("role") == "presentation" or max(map(len, rows), default=0) < 2:
        return False
    if any(cell.tag == "th" for row in rows for cell in row):
        return True
    sections = (each for row in rows[1:] for cell in row[1:] for each in cell.iter(*HEADINGS))
    return len(rows) > 1 and next(sections, None) is None


def write(table: HtmlElement, blocks: Blocks) -> list[str]:
    """The captions, then the table."""
    grid = _grid(table)
    texts = {cell: _text(cell, blocks) for cell in {cell for row in grid for cell in row if cell is not None}}
    grid = [row for row in grid if any(texts[cell] for cell in row if cell is not None)]
    captions = [block for caption in table.findall("caption") for block in blocks(caption)]
    while grid and _is_banner(grid[0]) and (banner := grid[0][0]) is not None:
        captions.append(texts[banner])
        del grid[0]
    if not grid:
        return captions
    rows = [[texts[cell] if cell is not None else "" for cell in row] for row in grid]
    for row, cells in zip(rows, grid, strict=True):
        if _is_banner(cells):
            row[1:] = [""] * (len(row) - 1)
    height = _head_height(grid)
    filled = [at for at in range(len(rows[0])) if any(row[at] for row in rows)]
    head = [" ".join(dict.fromkeys(row[at].replace("**", "") for row in rows[:height] if row[at])) for at in filled]
    lines = [head, ["---"] * len(filled), *([row[at] for at in filled] for row in rows[height:])]
    return [*captions, "\n".join(f"| {' | '.join(line)} |" for line in lines)]


def _rows(table: HtmlElement) -> list[HtmlElement]:
    return [row for path in ("thead/tr", "tr | tbody/tr | form/tr", "tfoot/tr") for row in table.xpath(path)]


def _cells(row: HtmlElement) -> list[HtmlElement]:
    return list(row.iterchildren("td", "th"))


def _grid(table: HtmlElement) -> list[Row]:
    rows = _rows(table)
    places: list[dict[int, HtmlElement]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        free = (column for column in count() if column not in places[top])
        for cell in _cells(row):
            left = next(free)
            columns = range(left, left + min(_span(cell, "colspan") or 1, MAX_COLUMNS))
            for below in range(top, min(top + (_span(cell, "rowspan") or len(rows)), len(rows))):
                if rows[below].getparent() is row.getparent():
                    places[below].update(dict.fromkeys(columns, cell))
    # A column in which no cell starts is only the rest of a merge.
    starts = sorted({at for row in places for at, cell in row.items() if row.get(at - 1) is not cell})
    return [[row.get(at) for at in starts] for row in places]


def _span(cell: HtmlElement, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,6})", cell.get(name, "1"))
    return int(digits[1]) if digits else 1


def _is_banner(row: Row) -> bool:
    return len(row) > 1 and row[0] is not None and all(cell is row[0] for cell in row)


def _head_height(grid: list[Row]) -> int:
    """How many rows name the columns. None do where each row is named by its first cell, or all are alike."""
    marked = next((at for at, row in enumerate(grid) if not _is_marked(row)), len(grid))
    if 0 < marked < len(grid):
        return marked
    if (all(_is_label(row[0]) and not _is_label(row[-1]) for row in grid) and len(grid[0]) == 2) or _is_data(grid):
        return 0
    # A name that spans columns has its parts in the row below, where no figures stand.
    first, second = grid[0], grid[1] if len(grid) > 2 else []
    spanned = [at for at in range(1, len(second)) if first[at] is not None and first[at] is first[at - 1]]
    parted = [second[at] for at in spanned if second[at] is not second[at - 1]]
    corner = not second or second[0] is None or second[0] is first[0] or not words_of(second[0])
    figures = any(cell is not None and words_of(cell)[:1].isdigit() for cell in second)
    return 2 if parted and (corner or not figures) else 1


def _is_data(grid: list[Row]) -> bool:
    """Whether the first row holds figures of the same form as those below it. A year names a column."""
    for first, *rest in list(zip(*grid[:SAMPLE_ROWS], strict=True))[1:]:
        text = words_of(first) if first is not None else ""
        if re.search(r"\d", text) and not (_YEAR.search(text) or _is_label(first)):
            forms = [_form(words_of(cell)) for cell in rest if cell is not None]
            if 2 * forms.count(_form(text)) > len(forms):
                return True
    return False


def _form(text: str) -> str:
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", text))


def _is_marked(row: Row) -> bool:
    cells = [cell for cell in row if cell is not None and words_of(cell)]
    return not _is_banner(row) and all(cell.tag == "th" or cell.xpath("../parent::thead") for cell in cells)


def _is_label(cell: HtmlElement | None) -> bool:
    if cell is None:
        return False
    return cell.tag == "th" or "".join(map(words_of, cell.iter("b", "strong"))) == words_of(cell) != ""


def _text(cell: HtmlElement, blocks: Blocks) -> str:
    parts = [line for block in blocks(cell) for line in _lines(block)]
    joined = "".join(part + (" " if part.rstrip("*")[-1:] in ".:;,!?" else "; ") for part in parts[:-1])
    # What needed an escape at the start of a line needs none here.
    text = re.sub(r"(?:^|(?<= ))\\(?=[-+#>=|])|(?<=\d)\\(?=[.)])", "", joined + "".join(parts[-1:]))
    return text.replace("|", "\\|")


def _lines(block: str) -> list[str]:
    lines = [line.strip() for line in block.split("\n") if line.strip()]
    if block.startswith("```"):
        return [f"`` {line} ``" if "`" in line else f"`{line}`" for line in lines[1:-1]]
    if block.startswith("| ") and len(lines) > 2:
        head, _, *rows = (line[2:-2].split(" | ") for line in lines)
        return [", ".join(f"{a}: {b}" if a else b for a, b in zip(head, row, strict=False) if b) for row in rows]
    return lines
