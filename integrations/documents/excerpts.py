"""Chooses the passages of a document that was just read."""

from collections import Counter
from collections.abc import Sequence

from integrations.documents.passages import Piece
from integrations.text.words import terms


def nearest(pieces: Sequence[Piece], wanted: str, count: int) -> list[Piece]:
    """The pieces that share the most words with `wanted`. A word that many of them hold counts for less."""
    sought = set(terms(wanted))
    shared = {piece: sought.intersection(terms(f"{piece.heading} {piece.text}")) for piece in pieces}
    spread = Counter(term for found in shared.values() for term in found)
    return sorted(shared, key=lambda piece: -sum(1 / spread[term] for term in shared[piece]))[:count]


def successor(pieces: Sequence[Piece], indexed: Piece, query: str) -> list[Piece]:
    """The piece that now stands where an indexed one did, if the document has any."""
    if indexed in pieces:
        return [indexed]
    section = [piece for piece in pieces if piece.heading == indexed.heading]
    return nearest(section or pieces, f"{query} {indexed.heading} {indexed.text}", 1)
