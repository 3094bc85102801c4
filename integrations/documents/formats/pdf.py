"""PDF files. They hold only characters and their places, so paragraphs, headings and tables are worked out."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath

import pypdfium2

from integrations.documents.formats import pdf_grids, pdf_margins, pdf_tables
from integrations.documents.formats.files import File
from integrations.documents.formats.page import HtmlPage, element, parse
from integrations.documents.formats.pdf_rows import TextRow, rows_of
from integrations.documents.formats.pdf_runs import TextRun
from integrations.errors import MurphError

MAX_PAGES = 2000
# A line this much shorter than the next or the longest before it ends its paragraph.
SHORT_LINE = 0.7
HEADING_SIZE = 1.15
HEADING_CHARACTERS = 120

_ITEM = re.compile(r"(?:[\u2022\u25aa\u25cf\u25cb\u25e6\u25a0\ue000-\uf8ff] ?|[-*\u2013] |(\d{1,2}[.)]|\(?[a-z]\)) )")
_ENDS_A_SENTENCE = re.compile(r"[.!?:][\"'\u201d)]?(?:<sup>.*</sup>)?$")
_ONLY_AN_ENDING = re.compile(
    r"(?:[a-z]?tions?|[a-z]?sions?|ments?|[a-z]?ings?|ness|[a-z]?it(?:y|ies)|ly|[a-z]?ed|ous|ble)"
)


def read(file: File) -> HtmlPage:
    pages, heights = [], []
    try:
        with pypdfium2.PdfDocument(file.data) as document:
            if len(document) > MAX_PAGES:
                raise MurphError(f"has over {MAX_PAGES} pages. Split it.")
            for number, page in enumerate(document, 1):
                pages.append(rows_of(page, number))
                heights.append(page.get_height())
                page.close()
    except pypdfium2.PdfiumError as error:
        raise MurphError("is damaged, has a password or is not a PDF. Export it again.") from error
    if not any(pages):
        raise MurphError("holds no text, so it may be a scan. Run text recognition on it.")
    furniture = pdf_margins.take_out(pages, heights)
    aside = [row for rows, height in zip(pages, heights, strict=True) for row in pdf_margins.asides(rows, height)]
    writer = _Writer([row for rows in pages for row in rows], aside)
    # Where it stood is lost, so it comes first and under no heading.
    html = "".join(element("p", row.html) for row in furniture) + "".join(writer.blocks())
    html = html.replace("</ul><ul>", "")
    # A PDF's own title is too often that of the template or the printer driver.
    return HtmlPage(parse(f"<body>{html}"), PurePosixPath(file.name).stem)


class _Writer:
    def __init__(self, rows: list[TextRow], aside: list[TextRow]) -> None:
        apart = set(map(id, aside))
        self._rows, self._aside = [row for row in rows if id(row) not in apart], aside
        self._page = 0
        sizes: Counter[float] = Counter()
        for row in rows:
            sizes[round(row.first.size, 1)] += len(row.html)
        self._size = max(sizes, key=lambda size: sizes[size], default=0)
        self._larger = sorted((size for size in sizes if size > HEADING_SIZE * self._size), reverse=True)
        self._words = {word.removesuffix("s") for row in rows for word in re.findall(r"[\w-]+", row.html.lower())}
        prose = [row for row in self._rows if len(row.cells) == 1]
        widths = sorted(row.first.right - row.first.left for row in prose)
        self._width = widths[len(widths) * 3 // 4] if widths else 0
        steps = Counter(round((a.first.y - b.first.y) / b.first.size, 1) for a, b in pairwise(prose))
        self._leading = max((step for step in steps if 0.9 < step < 2.6), key=lambda step: steps[step], default=1.2)

    def blocks(self) -> Iterator[str]:
        before, head = None, ""
        for rows in self._groups():
            # They wait for the end of the paragraph that ran past them.
            while self._aside and self._aside[0].page < rows[0].page:
                yield element("p", self._aside.pop(0).html)
            if grid := rows[0].grid:
                lines = pdf_grids.rows(grid, self._joined)
                # A table that runs on from the page before may not repeat its head.
                if head == lines[0] or not (before and _runs_on(before, rows[0])):
                    head = lines.pop(0)
                yield self._anchor(rows[0].page) + element("table", head + "".join(lines))
            elif len(rows[0].cells) > 1 and len(rows) > 1:
                yield from pdf_tables.write(rows, self._joined, self._anchor)
            else:
                yield self._anchor(rows[0].page) + self._prose(rows)
            before = rows[0]
        yield from (element("p", row.html) for row in self._aside)

    def _anchor(self, page: int) -> str:
        is_new, self._page = page != self._page, page
        return element("div", data_anchor=f"page={page}") if is_new else ""

    def _groups(self) -> Iterator[list[TextRow]]:
        group: list[TextRow] = []
        for at, row in enumerate(self._rows):
            if group and not self._continues(group, row, self._rows[at + 1 : at + 2]):
                yield group
                group = []
            group.append(row)
        if group:
            yield group

    def _continues(self, group: list[TextRow], row: TextRow, following: list[TextRow]) -> bool:
        if group[0].grid or row.grid:
            return False
        if len(group[0].cells) > 1:
            return pdf_tables.continues(group, row, following)
        last, run = group[-1].first, row.first
        if len(row.cells) > 1 or self._level(last) != self._level(run) or last.is_code != run.is_code:
            return False
        step = (last.y - run.y) / run.size
        if run.is_code:
            return group[-1].page == row.page and 0 < step < 3
        # A wrapped line may start with a number and a full stop too.
        opens_item = _ITEM.match(group[0].html) or _ENDS_A_SENTENCE.search(last.html)
        if (item := _ITEM.match(run.html)) and (not item[1] or opens_item):
            return False
        if group[-1].page != row.page or step < 0:
            return not _ENDS_A_SENTENCE.search(last.html) and not self._has_ended(group, run)
        return step <= 1.15 * self._leading and not self._has_ended(group, run)

    def _level(self, run: TextRun) -> int:
        """The run's level as a heading, or 0 if it is none."""
        if len(run.html) > HEADING_CHARACTERS or not re.search(r"[^\W\d_]{2}", run.html):
            return 0
        if (size := round(run.size, 1)) in self._larger:
            return min(self._larger.index(size) + 1, 5)
        is_label = run.is_bold and run.size >= self._size and len(run.html) < 60 and not run.html[0].islower()
        return 6 if is_label and not _ENDS_A_SENTENCE.search(run.html) else 0

    def _prose(self, rows: list[TextRow]) -> str:
        if len(cells := rows[0].cells) > 1:
            texts = list(map(self._joined, cells))
            return (
                element("p", " ".join(texts)) if max(map(len, cells)) == 1 else "".join(map("<p>{}</p>".format, texts))
            )
        runs = [row.first for row in rows]
        if runs[0].is_code and len(runs) > 1:
            edge = min(run.left for run in runs)
            return element(
                "pre", "\n".join(" " * round((run.left - edge) / (0.6 * run.size)) + run.html for run in runs)
            )
        text = self._joined(runs)
        if (level := self._level(runs[0])) and len(runs) <= 3:
            return element(f"h{level}", text)
        if item := _ITEM.match(text):
            return element("ul", element("li", text[item.end() :], data_label=item[1] or ""))
        return element("p", text)

    def _joined(self, runs: list[TextRun]) -> str:
        text = runs[0].html
        for run in runs[1:]:
            last = text[-200:].rpartition(" ")[2]
            if text.endswith("\xad") or self._is_broken_word(last, run.html):
                text = text[:-1] + run.html
            else:
                runs_on = re.search(r"\w-$|^https?://.*[/_=?&]$", last) and not re.match(r"(?:and|or) ", run.html)
                text += run.html if runs_on else f" {run.html}"
        return text.replace("\xad", "")

    def _is_broken_word(self, last: str, line: str) -> bool:
        """A hyphen at a line's end may be part of a name, so it goes only when the word is plainly whole without it."""
        head, tail = re.fullmatch(r"\W?([^\W\d_]+)-", last), re.match(r"([^\W\d_]+)(?![\w-])", line)
        if not (head and tail and tail[1].islower()) or f"{head[1]}-{tail[1]}".lower().removesuffix("s") in self._words:
            return False
        return f"{head[1]}{tail[1]}".lower().removesuffix("s") in self._words or bool(
            _ONLY_AN_ENDING.fullmatch(tail[1])
        )

    def _has_ended(self, group: list[TextRow], run: TextRun) -> bool:
        widths = [each.right - each.left for each in (run, *(row.first for row in group[-3:]))]
        return widths[-1] < SHORT_LINE * max(self._width, *widths) and not run.html[:1].islower()


def _runs_on(before: TextRow, table: TextRow) -> bool:
    return before.page < table.page and pdf_grids.columns(before.grid or {}) == pdf_grids.columns(table.grid or {})
