"""Excel workbooks, with each value as its cell shows it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from html import escape
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText

from integrations.documents.formats import sheets
from integrations.documents.formats.files import File
from integrations.documents.formats.page import HtmlPage, element, lines, parse, unpacked

# A format's parts: quoted text, a currency, a colour or condition, an escape, padding, digits, or any other sign.
_PART = re.compile(r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|\\(.)|[_*].|(General|[#0?][#0?,.]*|\.[#0?]+)|(.)')
_DEFAULT_NAME = re.compile(r"(?:Sheet|Tabelle|Feuil|Hoja|Foglio|Blad|Planilha) ?\d*")


def read(file: File) -> HtmlPage:
    unpacked(file.data)
    book = openpyxl.load_workbook(BytesIO(file.data), data_only=True, rich_text=True, keep_links=False)
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    html = "".join(
        element("h2", "" if len(shown) == 1 and _DEFAULT_NAME.fullmatch(sheet.title) else escape(sheet.title))
        + sheets.as_html(_rows(sheet))
        for sheet in shown
    )
    return HtmlPage(parse(f"<body>{html}"), PurePosixPath(file.name).stem)


def _rows(sheet: Any) -> Iterator[sheets.Row]:
    # Formatting alone can stretch a sheet to a million rows, so only the cells that it stores are walked.
    cells = {place: cell for place, cell in sheet._cells.items() if cell.value is not None}
    hidden = {at for each in sheet.column_dimensions.values() if each.hidden for at in range(each.min, each.max + 1)}
    columns = sorted({column for _, column in cells} - hidden)
    filled = {row for row, _ in cells}
    rows = [row for row in sorted(filled | {row + 1 for row in filled}) if not sheet.row_dimensions[row].hidden]
    spans: dict[tuple[int, int], tuple[int, int] | None] = {}
    for merge in sheet.merged_cells.ranges:
        down = rows[bisect_left(rows, merge.min_row) : bisect_right(rows, merge.max_row)]
        across = columns[bisect_left(columns, merge.min_col) : bisect_right(columns, merge.max_col)]
        if down and across:
            spans |= {(row, column): None for row in down for column in across}
            spans[down[0], across[0]] = len(across), len(down)
            cells[down[0], across[0]] = sheet.cell(merge.min_row, merge.min_col)
    for row in rows:
        places = ((cells.get((row, column)), spans.get((row, column), (1, 1))) for column in columns)
        yield [sheets.Cell(_html(cell), *span, bool(cell and cell.font.b)) for cell, span in places if span]


def _html(cell: Any) -> str:
    if cell is None or cell.value is None:
        return ""
    if isinstance(cell.value, CellRichText):
        return "".join(_run(str(run), getattr(run, "font", cell.font)) for run in cell.value)
    html = _run(_shown(cell.value, cell.number_format).strip(), cell.font)
    return element("a", html, href=cell.hyperlink.target) if html and cell.hyperlink and cell.hyperlink.target else html


def _run(text: str, font: Any) -> str:
    if font.strike:
        return ""
    return element(font.vertAlign[:3], lines(text)) if font.vertAlign in ("superscript", "subscript") else lines(text)


def _shown(value: object, pattern: str) -> str:
    """Dates are written year first, which nobody misreads."""
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(Decimal(f"{value:.15g}"), pattern)
        case datetime() if value.time() != time() and "h" in pattern.lower():
            return f"{value.date()} {_shown(value.time(), pattern)}"
        case date():
            return value.strftime("%Y-%m-%d" if "d" in pattern.lower() else "%Y-%m")
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    return "" if pattern == ";;;" else str(value)


def _number(number: Decimal, pattern: str) -> str:
    """The number with its currency, unit or percent sign, or as it is stored if its format is more than that."""
    sections = pattern.split(";")
    if len(sections) > 1 and not any(sections):
        return ""
    parts = _PART.findall(sections[0])
    digits = [part[3] for part in parts if part[3]]
    if len(digits) != 1 or re.search(r"\[[<>=]", pattern):
        return _digits_in_place(number, parts) or f"{number:f}"
    if any(part[4] == "%" for part in parts):
        number *= 100
    written = (_digits(abs(number), part[3]) if part[3] else "".join(part) for part in parts)
    return ("-" if number < 0 else "") + "".join(written).strip()


def _digits(number: Decimal, pattern: str) -> str:
    if pattern == "General":
        return f"{number.normalize():f}"
    # Each comma at the end stands for a thousand.
    whole, _, fraction = (kept := pattern.rstrip(",")).partition(".")
    number = (number / 1000 ** (len(pattern) - len(kept))).quantize(Decimal(10) ** -len(fraction), ROUND_HALF_UP)
    before, _, after = f"{number:{',' if ',' in whole else ''}f}".partition(".")
    return f"{before.zfill(whole.count('0'))}.{after.rstrip('0').ljust(fraction.count('0'), '0')}".rstrip(".")


def _digits_in_place(number: Decimal, parts: list[tuple[str, ...]]) -> str:
    """The number in a format such as 000-0000, or an empty string unless it fills the format."""
    layout = "".join("".join(part) for part in parts)
    if not re.fullmatch(r"[0#() -]+", layout) or number != abs(int(number)):
        return ""
    digits = list(str(int(number)).zfill(places := len(re.findall("[0#]", layout))))
    return re.sub("[0#]", lambda _: digits.pop(0), layout) if len(digits) == places else ""
