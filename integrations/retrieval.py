"""From a query to evidence: the index routes, and the sources are read."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from integrations import database
from integrations.errors import MurphError, NotFound
from integrations.index.passages import Piece, split
from integrations.index.search import Hit, search
from integrations.sources.base import Connection, Evidence, Indexed, Place, Searchable
from integrations.words import terms

logger = logging.getLogger(__name__)


@dataclass
class Retrieval:
    evidence: list[Evidence] = field(default_factory=list)
    # Why a source gave nothing, by its name.
    failures: dict[str, str] = field(default_factory=dict)


def retrieve(query: str, sources: Mapping[str, Connection], place: Place, limit: int) -> Retrieval:
    """Evidence for a query, best first. A source that fails is noted and passed over."""
    hits = search(query, [name for name, each in sources.items() if isinstance(each.source, Indexed)], limit)
    database.release()
    reads: list[tuple[str, Callable[[], list[Evidence]]]] = [
        (name, partial(each.source.search, query, place))
        for name, each in sources.items()
        if isinstance(each.source, Searchable)
    ]
    reads += [(hit.source, partial(_reread, sources[hit.source], hit, query)) for hit in hits]
    found = Retrieval()
    for name, read in reads:
        try:
            found.evidence += read()
        except NotFound:
            continue
        except MurphError as error:
            found.failures[name] = str(error)
    found.evidence = sorted(dict.fromkeys(found.evidence), key=lambda evidence: not evidence.preferred)
    return found


def _reread(connection: Connection, hit: Hit, query: str) -> list[Evidence]:
    assert isinstance(connection.source, Indexed)
    evidence = partial(Evidence, hit.source, hit.document, public=connection.options.public, live=connection.live)
    if not (document := connection.source.read(hit.document, unless_version=hit.version)):
        return [evidence(hit.title, hit.text, hit.heading, hit.url or None)]
    # The document changed since it was indexed: take the passage that now stands nearest to the hit.
    wanted = set(terms(f"{query} {hit.heading} {hit.text}"))

    def likeness(piece: Piece) -> int:
        return len(wanted.intersection(terms(f"{piece.heading} {piece.text}")))

    best = max(split(document), key=likeness, default=None)
    return [evidence(document.title, best.text, best.heading, document.url)] if best else []
