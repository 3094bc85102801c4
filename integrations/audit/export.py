"""The audit log as JSON Lines, CSV or Markdown. Whatever an entry holds stays text in each."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from io import StringIO
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse

from integrations.models import AuditEntry

COLUMNS = ("id", "at", "by", "verb", "subject", "details")
Row = dict[str, Any]


@dataclass(frozen=True)
class ExportFormat:
    content_type: str
    write: Callable[[Iterable[Row]], Iterator[str]]


def lines(entries: QuerySet[AuditEntry], suffix: str) -> Iterator[str]:
    return FORMATS[suffix].write(_rows(entries))


def download(entries: QuerySet[AuditEntry], suffix: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        lines(entries, suffix),
        content_type=f"{FORMATS[suffix].content_type}; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="murph-audit.{suffix}"'},
    )


def _rows(entries: QuerySet[AuditEntry]) -> Iterator[Row]:
    """The entries, oldest first. They are read a page at a time, so that a slow reader holds no cursor open."""
    after = 0
    while page := list(entries.filter(pk__gt=after).order_by("pk").values(*COLUMNS)[:2000]):
        yield from ({**row, "at": row["at"].isoformat()} for row in page)
        after = page[-1]["id"]


def _jsonl(rows: Iterable[Row]) -> Iterator[str]:
    return (f"{json.dumps(row)}\n" for row in rows)


def _csv(rows: Iterable[Row]) -> Iterator[str]:
    yield f"\ufeff{','.join(COLUMNS)}\r\n"  # Without the mark, Excel takes UTF-8 for the local code page.
    for row in rows:
        line = StringIO()
        csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(_no_formula, _cells(row)))
        yield line.getvalue()


def _no_formula(cell: str) -> str:
    """Defuses a formula at a cell's start, and after the separators that start a cell in other locales."""
    return re.sub(r"""(^|[;\t\r\n])(?=[ "]*[-=+@\uff1d\uff0b\uff0d\uff20])""", r"\1'", cell)


def _markdown(rows: Iterable[Row]) -> Iterator[str]:
    yield f"| {' | '.join(COLUMNS)} |\n|{'---|' * len(COLUMNS)}\n"
    for row in rows:
        cells = (re.sub(r"([\\`*_\[\]<>|&~$@]|:(?=//))", r"\\\1", " ".join(cell.split())) for cell in _cells(row))
        yield f"| {' | '.join(cells)} |\n"


def _cells(row: Row) -> list[str]:
    details = json.dumps(row["details"], ensure_ascii=False) if row["details"] else ""
    return [str(cell) for cell in (row | {"details": details}).values()]


FORMATS = {
    "jsonl": ExportFormat("application/jsonl", _jsonl),
    "csv": ExportFormat("text/csv", _csv),
    "md": ExportFormat("text/markdown", _markdown),
}
