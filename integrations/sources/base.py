import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Protocol, runtime_checkable

from pydantic import BaseModel, Field, StringConstraints

from integrations.channels.base import Audience
from integrations.errors import MurphError
from integrations.host.credentials import Credentials
from integrations.host.files import Strict

READ_SECONDS = 8

# The name of a secret in `.credentials`, never the secret itself.
SecretName = Annotated[str, StringConstraints(pattern=r"^[A-Z][A-Z0-9_]*$")]

_CHAT_CHANNEL_ID = re.compile(r"[CG][A-Z0-9]{8,}|\d{15,}")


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
    trusted: bool = True
    timeout: float = Field(default=READ_SECONDS, gt=0, le=30)
    sync_minutes: int = Field(default=5, ge=1)

    def allow(self, place: Place) -> bool:
        return (self.public or place.audience.internal) and (self.channels is None or self._lists(place))

    def _lists(self, place: Place) -> bool:
        # An API caller names web channels freely, and must not pass for a listed Slack or Discord one.
        borrowed = place.workspace == "web" and _CHAT_CHANNEL_ID.fullmatch(place.channel)
        return place.channel in (self.channels or ()) and not borrowed


@dataclass(frozen=True)
class Document:
    key: str
    version: str
    title: str
    markdown: str
    url: str | None = None
    # Someone outside the team could have written part of it.
    untrusted: bool = False
    # It opens with the state of one piece of work. The rest is what people wrote about it at the time.
    ticket: bool = False
    # It is marked deprecated, archived or draft.
    outdated: bool = False
    # `markdown` is in the dialect of `documents.model` already. Any other is converted before it is cut.
    converted: bool = False
    # The paths of the files that it includes, or would if they were there.
    includes: tuple[str, ...] = ()
    # How many of its comments were left out because they are restricted.
    withheld: int = 0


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
    # Someone outside the team could have written it.
    untrusted: bool = False
    # It is about one issue, pull request or project.
    ticket: bool = False
    # Its document is marked deprecated, archived or draft.
    outdated: bool = False
    # A person corrected it, and it may still hold a sentence that is wrong.
    disputed: bool = False
    # Whether it holds the start, and the end, of its section.
    opens: bool = True
    closes: bool = True
    # How well it matched the search, if the index found it.
    match: float | None = field(default=None, compare=False)


class Incomplete(MurphError):
    """Ends a listing that met problems. What it listed counts, and keys that start with an `unlisted` prefix stay."""

    def __init__(self, problems: Sequence[str], unlisted: Sequence[str]) -> None:
        super().__init__(" ".join(problems))
        self.problems, self.unlisted = list(problems), tuple(unlisted)


@dataclass(frozen=True)
class ReadTool:
    """A read that the model may ask for. What it returns is evidence."""

    description: str
    arguments: type[BaseModel]
    # Takes the checked arguments and the channel that they were asked in.
    read: Callable[[Any, Place], Sequence[Document]]
    # Also offered in channels with guests or outsiders.
    public: bool = False
    live: bool = True
    # Only the team can write what it returns, so a draft that cites it may go out unreviewed.
    trusted: bool = False
    timeout: float = READ_SECONDS


class Source(Protocol):
    def check(self) -> str:
        """Test the connection: say what was found, or raise `MurphError` with the fix."""


@runtime_checkable
class Keyed(Protocol):
    def read(self, key: str, unless_version: str = "") -> Document | None:
        """The document, or None if it is trusted and has that version. Raises `NotFound` if gone or not allowed."""


@runtime_checkable
class Indexed(Keyed, Protocol):
    """A source whose documents Murph catalogues."""

    def listing(self) -> Iterator[tuple[str, str]]:
        """The key and version of every document. Raise rather than end early: what is left out is forgotten."""


@runtime_checkable
class Estimating(Protocol):
    """A source whose listing takes long."""

    def expected(self) -> int:
        """How many documents the listing that is under way will come to, as far as it knows."""


@runtime_checkable
class Selective(Protocol):
    """A source that holds things of kinds that Murph does not read."""

    def passed_over(self) -> list[str]:
        """A sentence for each kind."""


@runtime_checkable
class Linked(Keyed, Protocol):
    """A source whose documents people name by a link or a key."""

    def references(self, text: str) -> list[str]:
        """The keys of the documents that the text names. It makes no network call."""


@runtime_checkable
class Findable(Keyed, Protocol):
    """A source with a search of its own, for what the index lacks."""

    def find(self, query: str) -> list[str]:
        """The keys of the documents that match the query, best first."""


@runtime_checkable
class Tooled(Protocol):
    def tools(self) -> Mapping[str, ReadTool]:
        """The reads that it offers the model, by name."""


@runtime_checkable
class Searchable(Protocol):
    """A source that is asked during each run."""

    def search(self, query: str, place: Place) -> list[Evidence]:
        """The passages that match the query and that this place may see, best first."""


@dataclass(frozen=True)
class ConnectedSource:
    name: str
    options: SourceOptions
    source: Source
    live: bool
    local: bool = False
    outside: bool = False


@dataclass(frozen=True)
class SourceKind:
    options: type[SourceOptions]
    # Takes the source's name, its options and the credentials. It makes no network call.
    open: Callable[[str, Any, Credentials], Source]
    live: bool = False
    # On without being configured, and asked in every channel: its `search` must keep to the audience.
    standing: bool = False
    # Its reads are quick and need no network, so they run on the calling thread. So do a standing source's.
    local: bool = False
    # Strangers run it. It gets only the asker's own words, and links that a person supplied.
    outside: bool = False
    # The secrets that it needs by default.
    secrets: tuple[str, ...] = ()

    def connect(self, name: str, options: SourceOptions, credentials: Credentials) -> ConnectedSource:
        source = self.open(name, options, credentials)
        return ConnectedSource(name, options, source, self.live, self.local or self.standing, self.outside)
