"""The one way in: a file, or a source's own Markdown, becomes a document in the dialect of `model`."""

import threading
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from cachetools import LRUCache

from integrations.documents import workers
from integrations.documents.formats import format_of, refusal
from integrations.documents.formats.files import Converted, Provenance, stamp
from integrations.errors import MurphError
from integrations.sources.base import Document
from integrations.text.words import storable

REMEMBERED_CHARACTERS = 30_000_000

_lock = threading.Lock()
_remembered: LRUCache[tuple[bytes, str, Provenance], Converted] = LRUCache(
    REMEMBERED_CHARACTERS, getsizeof=lambda result: len(result.markdown) + 1000
)


def convert(data: bytes, name: str, origin: Provenance | None = None) -> Document:
    """The file is parsed in another process, under limits of time and memory.

    The end of `name` gives the format. It also becomes the document's key, which a source may replace, as it does the
    version. Raises `MurphError` with the name and the cause if the file cannot be read.
    """
    check(name, len(data))
    result = _result(data, name, origin or Provenance())
    if result.error:
        raise MurphError(f"{name} {result.error}")
    return Document(
        name,
        "",
        result.title,
        result.markdown,
        result.url,
        outdated=result.outdated,
        converted=True,
        includes=tuple(result.includes),
    )


def cleaned(document: Document) -> Document:
    """A document whose source wrote Markdown of its own, as if that had been a file."""
    if document.converted:
        return document
    origin = Provenance(url=document.url, title=document.title, is_file=False)
    try:
        page = convert(storable(document.markdown).encode(), "page.md", origin)
    except MurphError as error:
        raise MurphError(str(error).replace("page.md", document.title or document.key, 1)) from error
    # A ticket's title often speaks of something that is deprecated, and its state says how it stands.
    outdated = document.outdated or (page.outdated and not document.ticket)
    return replace(document, title=page.title, markdown=page.markdown, outdated=outdated, converted=True)


def check(name: str, size: int) -> None:
    """Refuse a file by its name and size, before it is fetched."""
    if not (known := format_of(name)):
        raise MurphError(refusal([name]))
    if size > known.megabytes * 1_000_000:
        raise MurphError(f"{name} is over {known.megabytes} MB. Split it.")


def _result(data: bytes, name: str, origin: Provenance) -> Converted:
    """A failure is remembered too, or each sync would spend the whole time limit on it again."""
    key = sha256(data).digest(), name, origin
    with _lock:
        result = _remembered.get(key)
    root = Path(origin.root)
    if result is None or any(stamp(root / path) != then for path, then in result.includes.items()):
        result = workers.parse(data, name, origin)
        with _lock:
            _remembered[key] = result
    return result
