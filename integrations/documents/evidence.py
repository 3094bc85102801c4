"""Passages of a document as evidence."""

from collections.abc import Iterable, Sequence
from functools import partial

from integrations.documents import excerpts
from integrations.documents.converting import cleaned
from integrations.documents.model import link
from integrations.documents.passages import Piece, split
from integrations.sources.base import Document, Evidence
from integrations.text.words import storable

PASSAGES_PER_DOCUMENT = 3
DOCUMENTS_PER_TOOL_CALL = 5


def quote_documents(
    source: str, documents: Sequence[Document], query: str, *, public: bool, live: bool, trusted: bool
) -> list[Evidence]:
    """The passages of a tool's results that are nearest to a query."""
    quote = partial(as_evidence, source, public=public, live=live, trusted=trusted)
    read = map(cleaned, documents[:DOCUMENTS_PER_TOOL_CALL])
    return [each for one in read for each in quote(one, best_pieces(split(one), query))]


def best_pieces(pieces: Sequence[Piece], query: str) -> list[Piece]:
    return [*pieces[:1], *excerpts.nearest(pieces[1:], query, PASSAGES_PER_DOCUMENT)]


def as_evidence(
    source: str, document: Document, pieces: Iterable[Piece], *, public: bool, live: bool, trusted: bool
) -> list[Evidence]:
    return [
        Evidence(
            source,
            storable(document.key),
            storable(document.title),
            piece.text,
            piece.heading,
            link(document.url, piece.anchor),
            public=public,
            # A comment that says "still blocked" stays on its ticket when the work is done.
            live=live and (not document.ticket or document.markdown.startswith(piece.text)),
            untrusted=document.untrusted or not trusted,
            ticket=document.ticket,
            outdated=document.outdated,
            opens=piece.opens,
            closes=piece.closes,
        )
        for piece in pieces
    ]
