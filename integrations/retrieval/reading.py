"""Reads of the sources, started together and turned into evidence as they end."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar, cast

from integrations.documents import excerpts
from integrations.documents.converting import cleaned
from integrations.documents.evidence import as_evidence, best_pieces, quote_documents
from integrations.documents.passages import Piece, split
from integrations.errors import MurphError, NotFound
from integrations.index.search import Hit
from integrations.jobs.pending import Pending
from integrations.sources.base import ConnectedSource, Document, Evidence, Keyed, Place, ReadTool
from integrations.text.secrets import mask
from integrations.text.words import storable

T = TypeVar("T")


@dataclass
class Retrieval:
    evidence: list[Evidence] = field(default_factory=list)
    # Why a source gave nothing, or less than it might have, by its name.
    failures: dict[str, str] = field(default_factory=dict)
    # The source and key of each document that is gone, or not allowed.
    missing: list[tuple[str, str]] = field(default_factory=list)
    # The first passage of each document that was named by a link or a key.
    named: list[Evidence] = field(default_factory=list)
    # The source that failed to give a named document, or the index's best one.
    missed: str = ""

    @contextmanager
    def noting(self, source: str, key: str = "", *, vital: bool = False) -> Iterator[None]:
        """Record a failure in the block, and go on."""
        try:
            yield
        except MurphError as error:
            if key and isinstance(error, NotFound):
                self.missing.append((source, key))
                return
            self.failures.setdefault(source, mask(storable(str(error))))
            if vital:
                self.missed = source


def start(connection: ConnectedSource, read: Callable[[], T]) -> Pending[T]:
    return Pending(connection.name, read, connection.options.timeout, local=connection.local)


@dataclass(frozen=True)
class _Read:
    document: Document
    pieces: list[Piece]


class Reader:
    """Reads each document once, however many of its passages are wanted."""

    def __init__(self, query: str) -> None:
        self._query = query
        self._reads: dict[tuple[str, str], Pending[_Read | None]] = {}

    def begin(self, connection: ConnectedSource, key: str, unless_version: str = "") -> Pending[_Read | None]:
        if (connection.name, key) not in self._reads:
            read = partial(_read, cast(Keyed, connection.source), key, unless_version)
            self._reads[connection.name, key] = start(connection, read)
        return self._reads[connection.name, key]

    def best_of(self, connection: ConnectedSource, key: str) -> list[Evidence]:
        read = self.begin(connection, key).result()
        return _evidence(connection, read.document, best_pieces(read.pieces, self._query)) if read else []

    def confirm(self, connection: ConnectedSource, hit: Hit) -> list[Evidence]:
        """A hit as its source has it now."""
        if read := self.begin(connection, hit.document, hit.version).result():
            document, pieces = read.document, excerpts.successor(read.pieces, hit.piece, self._query)
            # An old comment must not speak for a ticket without the opening passage, which gives its state.
            pieces += read.pieces[:1] if connection.live else []
        else:
            document = Document(hit.document, hit.version, hit.title, "", hit.url or None, outdated=hit.outdated)
            pieces = [hit.piece]
        found = _evidence(connection, document, pieces)
        return [replace(each, match=hit.match) if each.text == hit.text else each for each in found]


def call_tool(name: str, tool: ReadTool, arguments: object, place: Place, query: str) -> Retrieval:
    def read() -> list[Evidence]:
        documents = tool.read(arguments, place)
        return quote_documents(name, documents, query, public=tool.public, live=tool.live, trusted=tool.trusted)

    found = Retrieval()
    with found.noting(name):
        found.evidence = Pending(name, read, tool.timeout).result()
    return found


def _read(source: Keyed, key: str, unless_version: str) -> _Read | None:
    if not (document := source.read(key, unless_version)):
        return None
    document = cleaned(document)
    return _Read(document, split(document))


def _evidence(connection: ConnectedSource, document: Document, pieces: Iterable[Piece]) -> list[Evidence]:
    options = connection.options
    return as_evidence(
        connection.name, document, pieces, public=options.public, live=connection.live, trusted=options.trusted
    )
