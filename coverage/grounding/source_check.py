"""Whether a quote still stands in its source."""

import threading
from functools import partial

from cachetools import LRUCache

from coverage.grounding.quotes import find_quote
from coverage.models import Citation
from integrations.db import database
from integrations.errors import NotFound
from integrations.models import Passage
from integrations.retrieval.reading import Reader, start
from integrations.sources.base import ConnectedSource, Evidence, Keyed, Place, Searchable
from integrations.text.secrets import mask

# Passages of one document that hold the quote's characters, perhaps inside longer words.
CANDIDATES = 5

_lock = threading.Lock()
# By a source with its options, a document and a quote: the version that was last read, and whether it held the quote.
_looked_at: LRUCache[tuple[str, ...], tuple[str, bool]] = LRUCache(5000)


def why_stale(citation: Citation, connection: ConnectedSource, place: Place) -> str:
    """Empty while the quote stands, and where there is no way to ask. Raises if the source does not answer."""
    try:
        if isinstance(connection.source, Keyed):
            return _by_reading(citation, connection)
        return _by_searching(citation, connection, place)
    except NotFound:
        return gone(citation)


def gone(citation: Citation) -> str:
    return f"\u201c{citation.label}\u201d is gone, or may no longer be read here."


def why_not_in(citation: Citation, texts: list[str]) -> str:
    return "" if find_quote(citation.quote, [Evidence("", "", "", mask(text)) for text in texts]) else _left(citation)


def _left(citation: Citation) -> str:
    return f"The quote is no longer in \u201c{citation.label}\u201d."


def _by_reading(citation: Citation, connection: ConnectedSource) -> str:
    """A document that is unchanged since it was indexed, or since the last look, is not parsed again."""
    key = citation.source, repr(connection.options), citation.document, citation.quote
    with _lock:
        last = _looked_at.get(key)
    version, stands = last or (_indexed_version(citation), True)
    database.release()
    if read := Reader("").begin(connection, citation.document, version).result():
        version = read.document.version
        stands = not why_not_in(citation, [*(piece.text for piece in read.pieces), read.document.markdown])
        with _lock:
            _looked_at[key] = version, stands
    return "" if stands else _left(citation)


def _by_searching(citation: Citation, connection: ConnectedSource, place: Place) -> str:
    if not isinstance(connection.source, Searchable):
        return ""
    database.release()
    found = start(connection, partial(connection.source.search, citation.quote, place)).result()
    texts = [each.text for each in found if each.document == citation.document]
    return why_not_in(citation, texts) if texts else ""


def _indexed_version(citation: Citation) -> str:
    """The document's version in the index, if that holds the quote."""
    passages = Passage.objects.filter(document__source=citation.source, document__key=citation.document)
    holding = passages.filter(text__contains=citation.quote).values_list("document__version", "text")[:CANDIDATES]
    return next((version for version, text in holding if not why_not_in(citation, [text])), "")
