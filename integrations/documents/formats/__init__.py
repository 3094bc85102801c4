"""The file formats. Each one's reader makes an HTML tree, and one writer turns that into Markdown.

All but this module and `files` run only in a parsing process.
"""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

TEXT_MB, BINARY_MB = 10, 100
NAMED = 5
# Opens the report on files that nobody would expect an answer from, such as images.
PASSED_OVER = "Murph does not read"


class Format(NamedTuple):
    # A module of this package, and its function from a `File` to a `Page`.
    reader: str
    megabytes: int = TEXT_MB


FORMATS = {
    ".md": Format("markdown:read"),
    ".markdown": Format("markdown:read"),
    ".mdx": Format("markdown:read"),
    ".txt": Format("markdown:read_text"),
    ".rst": Format("rst:read"),
    ".html": Format("html:read"),
    ".htm": Format("html:read"),
    ".csv": Format("delimited:read"),
    ".tsv": Format("delimited:read"),
    ".ipynb": Format("notebook:read", BINARY_MB),
    ".pdf": Format("pdf:read", BINARY_MB),
    ".docx": Format("word:read", BINARY_MB),
    ".xlsx": Format("workbook:read", BINARY_MB),
    ".pptx": Format("slides:read", BINARY_MB),
}
_SAVE_AS = {
    ".docx": (".doc", ".docm", ".odt", ".rtf", ".pages"),
    ".xlsx": (".xls", ".xlsm", ".xlsb", ".ods", ".numbers"),
    ".pptx": (".ppt", ".pptm", ".odp"),
}


def format_of(name: str) -> Format | None:
    return FORMATS.get(_suffix(name))


def is_readable(name: str) -> bool:
    return _suffix(name) in FORMATS


def is_document(name: str) -> bool:
    """Whether a file is a document, even in a format that Murph does not read: its owner will want to know."""
    return is_readable(name) or bool(_better_suffix(name))


def refusal(names: Sequence[str]) -> str:
    """The sentence that reports files of one kind that has no reader."""
    shown = ", ".join(names[:NAMED]) + (f" and {len(names) - NAMED:,} more" if len(names) > NAMED else "")
    if better := _better_suffix(names[0]):
        return f"{shown} is in a format that Murph does not read. Save it as {better}."
    return (
        f"{PASSED_OVER} {f'{suffix} files' if (suffix := _suffix(names[0])) else 'files with no extension'}: {shown}."
    )


def _better_suffix(name: str) -> str:
    return next((new for new, old in _SAVE_AS.items() if _suffix(name) in old), "")


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()
