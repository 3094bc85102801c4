"""The characters of a PDF's page, joined into runs of text."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from html import escape
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

from integrations.documents.formats.pdf_rules import RuledLines

# Distances are in units of the font's size. A wider gap in a line parts two cells.
CELL_GAP = 1.1
TIGHT_GAP = 0.5
WORD_GAP = 0.2
# PDFium puts one of these for a hyphen at a line's end.
_HYPHENS = "\x02\ufffe"
_MARKER = re.compile(r"[\u2022\u25aa\u25cf\u25cb\u25e6\u25a0\u2013\ue000-\uf8ffo*-]|\(?(?:\d{1,2}(?:\.\d+)*|[a-z])[.)]")


@dataclass
class TextRun:
    """Text on one baseline, with no wide gap in it."""

    left: float
    right: float
    y: float
    size: float
    is_bold: bool
    is_code: bool
    html: str = ""
    # Spaces that are wide enough to part the cells of a tight table: where each starts, ends and stands in `html`.
    gaps: list[tuple[float, float, int]] = field(default_factory=list)
    _tag: str = ""

    def parts(self) -> Iterator["TextRun"]:
        ends = [(0.0, self.left, -1), *self.gaps, (self.right, 0.0, len(self.html))]
        for (_, left, start), (right, _, end) in pairwise(ends):
            yield replace(self, left=left, right=right, html=self.html[start + 1 : end], gaps=[])

    def add(self, sign: str, tag: str = "") -> None:
        if tag != self._tag:
            self.html += (f"</{self._tag}>" if self._tag else "") + (f"<{tag}>" if tag else "")
        self.html, self._tag = self.html + escape(sign, quote=False), tag


def runs_of(page: Any, rules: RuledLines) -> Iterator[TextRun]:
    run: TextRun | None = None
    for sign, spaced, left, right, font in _characters(page):
        gap, rise = (left - run.right, font.y - run.y) if run else (0, 0)
        size = max(run.size, font.size) if run else 0
        in_code = run is not None and run.is_code and font.is_code
        is_wide = (gap > CELL_GAP * size and not in_code) or rules.part(left - gap, left, font.y + 0.3 * size)
        if not run or abs(rise) > 0.65 * size or gap < -size or (is_wide and not _MARKER.fullmatch(run.html)):
            if run:
                run.add("")
                yield run
            run, gap, rise, spaced = TextRun(left, right, font.y, font.size, font.is_bold, font.is_code), 0, 0, False
        if font.size > 1.15 * run.size and rise < -0.15 * size:  # The line began with a note's mark.
            run.html, run.y, run.size, rise = f"<sup>{run.html}</sup>", font.y, font.size, 0
        tag = "sup" if rise > 0.15 * size else "sub" if rise < -0.1 * size else ""
        tag = "s" if rules.strike((left + right) / 2, font.y, font.size) else tag
        if (spaced and gap > 0.1 * size) or gap > 2 * WORD_GAP * size:
            if gap > TIGHT_GAP * size and not in_code:
                run.add("")
                run.gaps.append((run.right, left, len(run.html)))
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


def _characters(page: Any) -> Iterator[tuple[str, bool, float, float, _Font]]:
    """Each with whether a space stands before it, its left and right, and its font."""
    text, box = page.get_textpage(), pdfium.FS_RECTF()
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
        sign = (
            "-" if sign in _HYPHENS else unicodedata.normalize("NFKC", sign) if "\ufb00" <= sign <= "\ufb06" else sign
        )
        yield sign, spaced, left, right, font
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
