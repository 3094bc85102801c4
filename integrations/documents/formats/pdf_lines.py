"""The characters of a PDF's page, joined into runs of text and those into rows."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Any

import pypdfium2.raw as pdfium

# Distances are in units of the font's size. A wider gap in a line parts two cells.
CELL_GAP = 1.1
WORD_GAP = 0.2
# A cell of a table wraps to at most this many lines. Beyond that, text side by side is in columns.
CELL_LINES = 8
# PDFium puts one of these for a hyphen at a line's end.
_HYPHENS = "\x02\ufffe"
_MARKER = re.compile(r"[\u2022\u25aa\u25cf\u25cb\u25e6\u25a0\u2013\ue000-\uf8ffo*-]|\(?(?:\d{1,2}(?:\.\d+)*|[a-z])[.)]")


@dataclass
class Run:
    """Text on one baseline, with no wide gap in it."""

    left: float
    right: float
    y: float
    size: float
    is_bold: bool
    is_code: bool
    html: str = ""
    _tag: str = ""

    def add(self, sign: str, tag: str = "") -> None:
        if tag != self._tag:
            self.html += (f"</{self._tag}>" if self._tag else "") + (f"<{tag}>" if tag else "")
        self.html, self._tag = self.html + escape(sign, quote=False), tag


@dataclass
class Row:
    """A line of prose, or the cells of a table's row, each with its lines."""

    page: int
    cells: list[list[Run]] = field(default_factory=list)

    @property
    def first(self) -> Run:
        return self.cells[0][0]

    @property
    def html(self) -> str:
        return " ".join(run.html for cell in self.cells for run in cell)


def rows_of(page: Any, number: int) -> list[Row]:
    """In the order in which the file draws them, which is how its maker meant them to be read."""
    rows: list[Row] = []
    for run in _runs(page):
        last = rows[-1].cells[-1][-1] if rows else None
        if last and run.left >= last.right and -0.7 * run.size * CELL_LINES < run.y - last.y and _beside(rows, run):
            rows[-1].cells.append([run])
        elif last and len(rows[-1].cells) > 1 and _wraps(rows[-1], run):
            rows[-1].cells[-1].append(run)
        else:
            rows.append(Row(number, [[run]]))
    return rows


def _beside(rows: list[Row], run: Run) -> bool:
    """Whether it opens a further cell of the last row. Lines that prove to be that row's first cell are joined."""
    if len(rows[-1].cells) > 1:
        ys = [each.y for cell in rows[-1].cells for each in cell]
        return min(ys) - 0.7 * run.size <= run.y <= max(ys) + CELL_LINES * run.size / 2
    if run.y < rows[-1].first.y - 0.7 * run.size:
        return False
    start = len(rows) - 1
    while start and len(rows[start - 1].cells) == 1 and _is_left_of(rows[start - 1].first, run, rows[start].first):
        start -= 1
    if len(rows) - start > CELL_LINES or run.y - rows[start].first.y > 2 * run.size:
        return False
    rows[start:] = [Row(rows[start].page, [[row.first for row in rows[start:]]])]
    return True


def _is_left_of(line: Run, run: Run, below: Run) -> bool:
    return below.y < line.y <= run.y + 0.8 * run.size and line.right <= run.left


def _wraps(row: Row, run: Run) -> bool:
    last, before = row.cells[-1][-1], max(each.right for each in row.cells[-2])
    return 0 < last.y - run.y < 1.4 * run.size and run.left > before and run.left < last.right


def _runs(page: Any) -> Iterator[Run]:
    run: Run | None = None
    for sign, spaced, left, right, font, is_struck in _characters(page):
        gap, rise = (left - run.right, font.y - run.y) if run else (0, 0)
        size = max(run.size, font.size) if run else 0
        in_code = run is not None and run.is_code and font.is_code
        is_wide = gap > CELL_GAP * size and not in_code
        if not run or abs(rise) > 0.65 * size or gap < -size or (is_wide and not _MARKER.fullmatch(run.html)):
            if run:
                run.add("")
                yield run
            run, gap, rise, spaced = Run(left, right, font.y, font.size, font.is_bold, font.is_code), 0, 0, False
        if font.size > 1.15 * run.size and rise < -0.15 * size:  # The line began with a note's mark.
            run.html, run.y, run.size, rise = f"<sup>{run.html}</sup>", font.y, font.size, 0
        tag = "s" if is_struck else "sup" if rise > 0.15 * size else "sub" if rise < -0.1 * size else ""
        if (spaced and gap > 0.1 * size) or gap > 2 * WORD_GAP * size:
            run.add(" " * (max(round(gap / (right - left or size)), 1) if in_code else 1))
        run.add(sign, tag)
        run.right, run.is_bold, run.is_code = right, run.is_bold and font.is_bold, run.is_code and font.is_code
    if run:
        run.add("")
        yield run


@dataclass(frozen=True)
class _Font:
    """How some characters are set, and the baseline that they stand on."""

    y: float
    size: float
    is_bold: bool
    is_code: bool
    # The direction of the text.
    cos: float
    sin: float


def _characters(page: Any) -> Iterator[tuple[str, bool, float, float, _Font, bool]]:
    """Each with whether a space stands before it, its left and right, its font, and whether it is struck out."""
    text, box, strokes = page.get_textpage(), pdfium.FS_RECTF(), _strokes(page)
    font, extent, spaced = None, None, False
    for at in range(text.count_chars()):
        sign = chr(pdfium.FPDFText_GetUnicode(text.raw, at))
        if sign.isspace() or sign == "\0":
            spaced = True
            continue
        pdfium.FPDFText_GetLooseCharBox(text.raw, at, box)
        if font is None or spaced or extent != (box.bottom, box.top):
            font, extent = _font(text.raw, at), (box.bottom, box.top)
        left, right = sorted((box.left * font.cos + box.bottom * font.sin, box.right * font.cos + box.top * font.sin))
        lines = (
            strokes.get(y, ()) for y in range(round(font.y + 0.2 * font.size), round(font.y + 0.45 * font.size) + 1)
        )
        is_struck = bool(strokes) and any(start < (left + right) / 2 < end for line in lines for start, end in line)
        sign = (
            "-" if sign in _HYPHENS else unicodedata.normalize("NFKC", sign) if "\ufb00" <= sign <= "\ufb06" else sign
        )
        yield sign, spaced, left, right, font, is_struck
        spaced = False


def _font(text: Any, at: int) -> _Font:
    x, y, matrix, name = ctypes.c_double(), ctypes.c_double(), pdfium.FS_MATRIX(), ctypes.create_string_buffer(200)
    pdfium.FPDFText_GetCharOrigin(text, at, x, y)
    pdfium.FPDFText_GetMatrix(text, at, matrix)
    pdfium.FPDFText_GetFontInfo(text, at, name, len(name), None)
    angle, family = math.atan2(matrix.b, matrix.a), name.value.lower()
    return _Font(
        y=y.value * math.cos(angle) - x.value * math.sin(angle),
        size=max(abs(pdfium.FPDFText_GetFontSize(text, at)) * math.hypot(matrix.c, matrix.d), 1),
        is_bold=b"bold" in family,
        is_code=bool(re.search(rb"courier|mono|consol|cmtt", family)),
        cos=math.cos(angle),
        sin=math.sin(angle),
    )


def _strokes(page: Any) -> dict[int, list[tuple[float, float]]]:
    """The ends of each thin level line, drawn or annotated, by its height on the page."""
    boxes = [each.get_bounds() for each in page.get_objects([pdfium.FPDF_PAGEOBJ_PATH], max_depth=1)]
    boxes = [box for box in boxes if box[3] - box[1] <= 2.5]
    for at in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        annotation, points = pdfium.FPDFPage_GetAnnot(page.raw, at), pdfium.FS_QUADPOINTSF()
        if pdfium.FPDFAnnot_GetSubtype(annotation) == pdfium.FPDF_ANNOT_STRIKEOUT:
            for line in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
                pdfium.FPDFAnnot_GetAttachmentPoints(annotation, line, points)
                boxes.append((points.x1, points.y3, points.x2, points.y1))
        pdfium.FPDFPage_CloseAnnot(annotation)
    strokes: dict[int, list[tuple[float, float]]] = {}
    for left, bottom, right, top in boxes:
        strokes.setdefault(round((bottom + top) / 2), []).append((left, right))
    return strokes
