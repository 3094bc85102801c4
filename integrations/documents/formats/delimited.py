"""CSV and TSV files. Every value stays as it was typed."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from pathlib import PurePosixPath

from integrations.documents.formats import sheets
from integrations.documents.formats.files import File
from integrations.documents.formats.page import HtmlPage, lines, parse
from integrations.errors import MurphError

# Of two that fit equally, the first is less likely to be part of a value, as a decimal comma is.
DELIMITERS = "\t;|,"
SAMPLE_ROWS = 200

csv.field_size_limit(10_000_000)


def read(file: File) -> HtmlPage:
    # A file that was copied from a chat may still have its code fences.
    text = re.sub(r"(?m)^```\w*$", "", file.text())
    if named := re.match(r"\s*sep=(.)\n", text):  # Excel's own way to name the delimiter.
        text = text[named.end() :]
    delimiter = named[1] if named else max(DELIMITERS, key=lambda each: _fit(text, each))
    _check_quotes(text, delimiter)
    rows = ([sheets.Cell(lines(cell.strip())) for cell in row] for row in _rows(text, delimiter))
    return HtmlPage(parse(f"<body>{sheets.as_html(rows)}"), PurePosixPath(file.name).stem)


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _check_quotes(text: str, delimiter: str) -> None:
    """The rest of the file would be read as one value."""
    reader, line = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True), 0
    try:
        for _ in reader:
            line = reader.line_num
    except csv.Error as error:
        if "end of data" in str(error):
            raise MurphError(f"has a quotation mark on line {line + 1} that is never closed. Fix it.") from error


def _fit(text: str, delimiter: str) -> tuple[int, int]:
    """How many rows it cuts into the same number of values, and then how many it cuts at all."""
    widths = Counter(len(row) for row in islice(_rows(text, delimiter), SAMPLE_ROWS) if len(row) > 1)
    return max(widths.values(), default=0), widths.total()
