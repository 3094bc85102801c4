from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from integrations.channels.base import Audience
from integrations.host.credentials import Credentials
from integrations.host.files import Strict


@dataclass(frozen=True)
class Place:
    """The channel that something is read for."""

    workspace: str
    channel: str
    audience: Audience


class SourceOptions(Strict):
    kind: str
    public: bool = False
    channels: list[str] | None = None

    def allow(self, place: Place) -> bool:
        return (self.public or place.audience.internal) and (self.channels is None or place.channel in self.channels)


@dataclass(frozen=True)
class Document:
    key: str
    version: str
    title: str
    markdown: str
    url: str | None = None


@dataclass(frozen=True)
class Evidence:
    """A passage that was read from its source during this run."""

    source: str
    document: str
    title: str
    text: str
    heading: str = ""
    url: str | None = None
    # Outsiders may see it.
    public: bool = False
    # It comes from a system that holds the current state of things.
    live: bool = False
    # Anyone in a chat could have written it.
    from_chat: bool = False
    # A person vouched for it, so it outranks documents.
    preferred: bool = False


class Source(Protocol):
    def check(self) -> str:
        """Test the connection: say what was found, or raise `MurphError` with the mend."""


@runtime_checkable
class Indexed(Protocol):
    """A source whose documents Murph catalogues."""

    def listing(self) -> Iterator[tuple[str, str]]:
        """The key and version of every document. Raise rather than end early: what is left out is forgotten."""

    def read(self, key: str, unless_version: str = "") -> Document | None:
        """None if the document still has that version. Raises `NotFound` if it is gone."""


@runtime_checkable
class Searchable(Protocol):
    """A source that is asked during each run."""

    def search(self, query: str, place: Place) -> list[Evidence]:
        """Only what this place may see, best first."""


@dataclass(frozen=True)
class Connection:
    name: str
    options: SourceOptions
    source: Source
    live: bool


@dataclass(frozen=True)
class SourceKind:
    options: type[SourceOptions]
    # Takes the source's name, its options and the credentials. It makes no network call.
    open: Callable[[str, Any, Credentials], Source]
    live: bool = False
    # On without being configured, and asked in every channel: its `search` must keep to the audience.
    standing: bool = False

    def connect(self, name: str, options: SourceOptions, credentials: Credentials) -> Connection:
        return Connection(name, options, self.open(name, options, credentials), self.live)
