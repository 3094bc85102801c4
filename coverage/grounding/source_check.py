"""Whether a quote still stands in its source."""

from collections.abc import Iterator
from functools import partial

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


def why_stale(citation: Citation, connection: ConnectedSource, place: Place) -> str:
    """Empty while the quote stands, and where there is no way to ask. Raises if the source does not answer."""
    try:
        texts = list(_texts(citation, connection, place))
    except NotFound:
        return gone(citation)
    return why_not_in(citation, texts) if texts else ""


def gone(citation: Citation) -> str:
    return f"\u201c{citation.label}\u201d is gone, or may no longer be read here."


def why_not_in(citation: Citation, texts: list[str]) -> str:
    if find_quote(citation.quote, [Evidence("", "", "", mask(text)) for text in texts]):
        return ""
    return f"The quote is no longer in \u201c{citation.label}\u201d."


def _texts(citation: Citation, connection: ConnectedSource, place: Place) -> Iterator[str]:
    """What the cited document says now. One that is unchanged since it was indexed is not parsed again."""
    if isinstance(connection.source, Keyed):
        version = _indexed_version(citation)
        database.release()
        if read := Reader("").begin(connection, citation.document, version).result():
            yield read.document.markdown
            yield from (piece.text for piece in read.pieces)
    elif isinstance(connection.source, Searchable):
        database.release()
        found = start(connection, partial(connection.source.search, citation.quote, place)).result()
        yield from (each.text for each in found if each.document == citation.document)


def _indexed_version(citation: Citation) -> str:
    """The document's version in the index, if that holds the quote."""
    passages = Passage.objects.filter(document__source=citation.source, document__key=citation.document)
    holding = passages.filter(text__contains=citation.quote).values_list("document__version", "text")[:CANDIDATES]
    return next((version for version, text in holding if not why_not_in(citation, [text])), "")
