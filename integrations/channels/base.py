from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from threading import Event
from typing import Protocol, runtime_checkable

from django.db.models import TextChoices
from django.http import HttpRequest, HttpResponse

from integrations.errors import ServiceError
from integrations.host.config import Config
from integrations.host.credentials import Credentials

MAX_MESSAGE_CHARACTERS = 40_000


class Audience(TextChoices):
    """Who can read a channel."""

    TEAM = "team", "Open to the whole team"
    PRIVATE = "private", "Part of the team"
    EXTERNAL = "external", "Has guests or outsiders"
    UNKNOWN = "unknown", "Not known"

    @property
    def internal(self) -> bool:
        return self in (Audience.TEAM, Audience.PRIVATE)


@dataclass(frozen=True)
class Address:
    workspace: str
    channel: str
    thread: str


@dataclass(frozen=True)
class ChatMessage:
    address: Address
    key: str
    actor: str
    text: str
    sent_at: datetime
    mentions_murph: bool = False
    from_bot: bool = False
    from_murph: bool = False
    marker: str = ""
    # Set where the event itself shows who can read the channel.
    audience: Audience | None = None


@dataclass(frozen=True)
class MessageChanged:
    """An edit, or with no text a deletion."""

    workspace: str
    channel: str
    key: str
    text: str | None


@dataclass(frozen=True)
class AudienceChanged:
    workspace: str
    channel: str


ChatEvent = ChatMessage | MessageChanged | AudienceChanged
Receiver = Callable[[ChatEvent], object]


@dataclass(frozen=True)
class ChannelInfo:
    name: str
    audience: Audience


@dataclass(frozen=True)
class Link:
    label: str
    url: str | None


@dataclass(frozen=True)
class Outgoing:
    """`text` is untrusted Markdown: the adapter sees that it notifies nobody and unfurls nothing."""

    text: str
    marker: str
    sources: tuple[Link, ...] = ()
    # An actor who alone should see this, where the platform allows.
    private_to: str = ""


class UncertainPost(ServiceError):
    """The post may have happened."""


class Platform(Protocol):
    """Every call has a time-out, and raises `ServiceError` on failure."""

    @property
    def identity(self) -> object:
        """Equal for two adapters with the same settings."""

    def post(self, address: Address, message: Outgoing) -> str:
        """Post once, with no retry, and return the new message's key."""

    def delete(self, address: Address, key: str) -> None: ...


@runtime_checkable
class Readable(Protocol):
    """A platform that keeps its own record. Without this, Murph goes by the events that it stored."""

    def describe(self, workspace: str, channel: str) -> ChannelInfo: ...

    def read_thread(self, address: Address) -> list[ChatMessage]:
        """The whole thread, oldest first; empty if it was deleted."""


@runtime_checkable
class Listening(Protocol):
    def listen(self, receive: Receiver, stop: Event) -> None:
        """Hold a connection until `stop` is set. Acknowledge an event only after `receive` returns."""


@runtime_checkable
class Webhooked(Protocol):
    def handle_request(self, request: HttpRequest, receive: Receiver) -> HttpResponse:
        """Verify and handle a request to `/NAME/events`."""


# Returns None where the platform is not set up. It makes no network call.
OpenPlatform = Callable[[Config, Credentials], Platform | None]
