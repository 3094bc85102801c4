"""PowerPoint files: a section for each slide that is shown, with its speaker's notes."""

from collections.abc import Iterable, Iterator
from html import escape
from io import BytesIO
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from integrations.documents.formats.counting import numeral
from integrations.documents.formats.files import File
from integrations.documents.formats.page import HtmlPage, element, lines, parse, unpacked

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.HEADER)
_NUMERALS = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"}


def read(file: File) -> HtmlPage:
    unpacked(file.data)
    slides = enumerate(Presentation(BytesIO(file.data)).slides, 1)
    html = "".join(_slide(slide, number) for number, slide in slides if slide.element.get("show") not in ("0", "false"))
    return HtmlPage(parse(f"<body>{html}"), PurePosixPath(file.name).stem)


def _slide(slide: Any, number: int) -> str:
    title = slide.shapes.title
    words = " ".join(map(_runs, title.text_frame.paragraphs)).strip() if title is not None else ""
    html = element("h2", words or f"Slide {number}") + "".join(_shapes(each for each in slide.shapes if each != title))
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None and notes.text.strip():
        html += element("aside", _text(notes), data_note="Speaker's notes")
    return html


def _shapes(shapes: Iterable[Any]) -> Iterator[str]:
    """The shapes as HTML, in the order in which PowerPoint reads them aloud."""
    for shape in shapes:
        if shape.element.xpath("./*/p:cNvPr[@hidden='1' or @hidden='true']"):
            continue
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes)
        elif getattr(shape, "has_table", False):
            yield element("table", "".join(element("tr", "".join(map(_cell, row.cells))) for row in shape.table.rows))
        elif getattr(shape, "has_chart", False):
            yield _chart(shape.chart)
        elif shape.has_text_frame and not (shape.is_placeholder and shape.placeholder_format.type in _FURNITURE):
            yield _text(shape.text_frame, is_list=shape.is_placeholder and len(shape.text_frame.paragraphs) > 1)


def _cell(cell: Any) -> str:
    if cell.is_spanned:
        return ""
    return element("td", _text(cell.text_frame), colspan=cell.span_width, rowspan=cell.span_height)


def _chart(chart: Any) -> str:
    """The figures that it draws."""
    html = _text(chart.chart_title.text_frame) if chart.has_title and chart.chart_title.has_text_frame else ""
    for plot in chart.plots:
        percent = any("%" in each for each in plot._element.xpath(".//c:val//c:formatCode/text()"))
        columns = [
            [each.name, *("" if x is None else f"{x * 100:.12g}%" if percent else f"{x:.15g}" for x in each.values)]
            for each in plot.series
        ]
        rows = zip(["", *plot.categories], *columns, strict=False)
        html += element("table", "".join(element("tr", "".join(element("td", escape(x)) for x in row)) for row in rows))
    return html


def _text(frame: Any, *, is_list: bool = False) -> str:
    """Paragraphs of a lower level go into a list inside the item before them."""
    html, depth = "", 0
    for paragraph, label in _labelled([each for each in frame.paragraphs if each.text.strip()]):
        level = min(paragraph.level + 1, depth + 1) if is_list or label or paragraph.level else 0
        html += "<ul>" if level > depth else "</li></ul>" * (depth - level) + ("</li>" if level else "")
        html += f'<li data-label="{label}">{_runs(paragraph)}' if level else element("p", _runs(paragraph))
        depth = level
    return html + "</li></ul>" * depth


def _labelled(paragraphs: list[Any]) -> Iterator[tuple[Any, str]]:
    counts: dict[int, int] = {}
    for paragraph in paragraphs:
        counts = {level: count for level, count in counts.items() if level <= paragraph.level}
        if not (found := paragraph._p.xpath("a:pPr/a:buAutoNum")):
            counts.pop(paragraph.level, None)
            yield paragraph, ""
            continue
        counts[paragraph.level] = counts.get(paragraph.level, -1) + 1
        number = int(found[0].get("startAt", 1)) + counts[paragraph.level]
        yield paragraph, f"{numeral(number, _NUMERALS.get(found[0].get('type', '')[:7], 'decimal'))}."


def _runs(paragraph: Any) -> str:
    def tag(run: Any) -> str:
        marks: Any = next(iter(run.xpath("a:rPr")), {})
        shift = float(marks.get("baseline", "0").rstrip("%"))
        return (
            "s" if marks.get("strike", "noStrike") != "noStrike" else "sup" if shift > 0 else "sub" if shift else "span"
        )

    runs = groupby(paragraph._p.content_children, tag)
    return "".join(element(name, lines("".join(run.text for run in same).replace("\v", "\n"))) for name, same in runs)
