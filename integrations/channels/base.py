"""What a chat adapter hears and says. It must be a `Platform`; the other protocols are optional."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from threading import Event
from typing import Protocol, runtime_checkable

from django.db.models import TextChoices
from django.http import HttpRequest, HttpResponse

from integrations.errors import ServiceError
from integrations.host.config import Config
from integrations.host.credentials import Credentials

MAX_MESSAGE_CHARACTERS = 40_000
# A channel key that starts with this names a person, and stands for their direct messages.
DIRECT = "@"
# How often an adapter says that its connection still stands.
HEARTBEAT_SECONDS = 30
# The action of an `Interaction` that is the slash command.
COMMAND = "command"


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
    """Where a message is or goes. With no thread, it is the channel's top level."""

    workspace: str
    channel: str
    thread: str


@dataclass(frozen=True)
class Attachment:
    """A file on a message. Only a run reads it."""

    key: str
    name: str
    media_type: str
    # Where its adapter finds it.
    locator: str = ""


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
    direct: bool = False
    # The key of the message that it answers.
    replies_to: str = ""
    # The ids of the people and groups that it mentions, Murph aside. None if the adapter cannot tell.
    mentioned: tuple[str, ...] | None = None
    # What its writer is called, where the event says. The name to show comes first.
    actor_names: tuple[str, ...] = ()
    files: tuple[Attachment, ...] = ()
    edited_at: datetime | None = None

    def as_edit(self) -> list["ChatEvent"]:
        """The events for this new version of a message. An edit that mentions Murph may have added the mention."""
        change = MessageChanged(self.address.workspace, self.address.channel, self.key, self.text)
        return [change, self] if self.edited_at and self.mentions_murph and not self.from_murph else [change]


@dataclass(frozen=True)
class MessageChanged:
    """An edit, or with no text a deletion."""

    workspace: str
    channel: str
    key: str
    text: str | None


@dataclass(frozen=True)
class AudienceChanged:
    """Who can read a channel may have changed. With no channel, it is about the whole workspace."""

    workspace: str
    channel: str = ""


@dataclass(frozen=True)
class Heartbeat:
    """A connection stands. If it is `fresh`, events from before it may have been missed."""

    connection: str
    # Names, by workspace.
    workspaces: Mapping[str, str] = field(default_factory=dict)
    fresh: bool = False


@dataclass(frozen=True)
class Interaction:
    """A click on a `Button`, a submitted `Form` or the command. The receiver returns an `Answer`."""

    workspace: str
    channel: str
    actor: str
    action: str
    value: str = ""
    text: str = ""


@dataclass(frozen=True)
class Form:
    """Asks for a text, which comes back as an `Interaction`."""

    title: str
    action: str
    value: str
    text: str


@dataclass(frozen=True)
class Answer:
    """The answer to a click or a command, shown only to the person who acted."""

    text: str = ""
    refused: bool = False
    form: Form | None = None


ChatEvent = ChatMessage | MessageChanged | AudienceChanged | Heartbeat | Interaction
Receiver = Callable[[ChatEvent], Answer | None]


@dataclass(frozen=True)
class ChannelInfo:
    name: str
    audience: Audience


@dataclass(frozen=True)
class LinkedMessage:
    """What a link tells of a message."""

    # A workspace, or the start of one.
    workspace: str
    channel: str
    key: str
    sent_at: datetime
    direct: bool = False
    # `channel` may be a thread in the channel.
    may_name_thread: bool = False


@dataclass(frozen=True)
class Link:
    label: str
    url: str | None


@dataclass(frozen=True)
class Button:
    label: str
    action: str
    value: str
    primary: bool = False
    # Its handler changes nothing, and answers with a `Form`.
    opens_form: bool = False


@dataclass(frozen=True)
class Outgoing:
    """`text` is untrusted Markdown: the adapter sees that it notifies nobody and unfurls nothing."""

    text: str
    marker: str
    # Shown with numbers.
    sources: tuple[Link, ...] = ()
    # An actor who alone should see this, where the platform allows.
    private_to: str = ""
    links: tuple[Link, ...] = ()
    buttons: tuple[Button, ...] = ()
    footer: str = ""
    # For a platform that names its threads.
    title: str = ""


class UncertainPost(ServiceError):
    """The post may have happened."""


class ThreadGone(ServiceError):
    def __init__(self) -> None:
        super().__init__("The question was deleted.", retry=False)


class Platform(Protocol):
    """Every call has a time-out, and raises `ServiceError` on failure."""

    @property
    def identity(self) -> object:
        """A value that is equal for two adapters with the same settings."""

    def post(self, address: Address, message: Outgoing) -> str:
        """Post at most once, and return the new message's key."""

    def delete(self, address: Address, key: str) -> None: ...


@runtime_checkable
class Editable(Protocol):
    def edit(self, address: Address, key: str, message: Outgoing) -> str:
        """Replace one of Murph's messages, and return its key."""


@runtime_checkable
class Readable(Protocol):
    """A platform that keeps its own record. Without this, Murph goes by the events that it stored."""

    def describe(self, workspace: str, channel: str) -> ChannelInfo: ...

    def read_thread(self, address: Address) -> list[ChatMessage]:
        """The whole thread, oldest first; empty if it was deleted. For the top level, its newest messages."""


@runtime_checkable
class Recognising(Protocol):
    """A platform on which some posts carry no marker."""

    def find_unmarked(self, address: Address, message: Outgoing, since: datetime) -> list[str]:
        """The keys of Murph's posts since then that say what this one does, and that have no marker."""


@runtime_checkable
class Replayable(Protocol):
    def read_since(
        self, workspace: str, channel: str, since: datetime, threads: Collection[str] = ()
    ) -> list[ChatMessage]:
        """What was written in a channel and its threads. Murph handles `threads`, which may have begun long before."""


@runtime_checkable
class Marked(Protocol):
    """A platform on which the operator says who reads each channel."""

    def audience(self, channel: str) -> Audience: ...


@runtime_checkable
class Personal(Protocol):
    def time_zone(self, workspace: str, actor: str) -> str | None:
        """The person's time zone as an IANA name, if the platform tells."""

    def local_time(self, workspace: str, actor: str, moment: datetime) -> str:
        """Text that shows the moment to this person on their own clock."""

    def link(self, address: Address, key: str) -> str:
        """Where a person can open a message."""


@runtime_checkable
class Attaching(Protocol):
    def download(self, workspace: str, file: Attachment, limit: int) -> bytes:
        """Raises for a file of over `limit` bytes."""


@runtime_checkable
class Readers(Protocol):
    def may_read(self, workspace: str, channel: str, actor: str) -> bool:
        """Whether this person can open the channel."""


@runtime_checkable
class Directory(Protocol):
    """A platform that tells names. It stores them with `names.remember`."""

    def list_page(self, workspace: str, cursor: str) -> str:
        """Store one page of a workspace's people or channels. Returns the next cursor, or an empty one at the end."""

    def learn_name(self, workspace: str, kind: str, key: str) -> None:
        """Store the name of one `person` or `channel`."""


@runtime_checkable
class Listening(Protocol):
    def listen(self, receive: Receiver, stop: Event) -> None:
        """Hold a connection until `stop` is set. Acknowledge an event only after `receive` returns."""


@runtime_checkable
class ManyConnections(Protocol):
    def connections(self) -> Mapping[str, Listening]:
        """The platform's connections, by name. Each is held, and fails, on its own."""


@runtime_checkable
class Webhooked(Protocol):
    def handle_request(self, request: HttpRequest, receive: Receiver) -> HttpResponse:
        """Verify and handle a request to `/NAME/events`."""


# Returns None where the platform is not set up. It makes no network call.
OpenPlatform = Callable[[Config, Credentials], Platform | None]
