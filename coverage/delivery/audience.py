"""May this text go to this channel? Every post and edit asks here, just before it is made.

A text keeps the limits of all that it was drawn from, as those limits are now.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Protocol, runtime_checkable

from coverage.intake import platform_state
from coverage.models import Action, Channel, Gate, Outcome, Post
from coverage.policy.gates import Ruling
from integrations.channels.base import Audience, Platform
from integrations.errors import ServiceError
from integrations.runtime import runtime
from integrations.sources.base import Place

OUTSIDERS = Ruling(
    Outcome.ABSTAINED, "Outsiders can now read the channel, and the text drew on internal sources.", Gate.AUDIENCE
)


@runtime_checkable
class Restricted(Protocol):
    """A source whose documents each have limits of their own."""

    def allows(self, key: str, place: Place) -> bool: ...


@dataclass(frozen=True)
class Provenance:
    """What a text was drawn from."""

    # The source and the key of each document.
    documents: tuple[tuple[str, str], ...] = ()
    # When it was written, some of it was not for outsiders.
    internal: bool = False

    @classmethod
    def of_action(cls, action: Action) -> "Provenance":
        """All that its run read: a model, or a reviewer who edits, may use what the reply does not cite."""
        read = [(each["source"], each["document"]) for each in action.run.retrieved]
        cited = [(each.source, each.document) for each in action.citations]
        return cls(tuple(dict.fromkeys(cited + read)), action.internal)

    @classmethod
    def of_post(cls, post: Post) -> "Provenance":
        if action := (post.amends or post).action:
            return cls.of_action(action)
        return cls(tuple((source, key) for source, key in post.drawn_from), post.internal)


def objection(text: Provenance, channel: Channel, platform: Platform, *, afresh: bool) -> Ruling | None:
    """Why the text may not go to the channel. Raises where its audience cannot be checked, so the caller retries.

    With `afresh`, the platform is asked who reads the channel, however lately it said so.
    """
    if not objection_in(text, replace(channel.place, audience=Audience.EXTERNAL)):
        return None
    if (place := platform_state.place(channel, platform, afresh=afresh)).audience == Audience.UNKNOWN:
        raise ServiceError("Could not check who reads the channel.")
    return objection_in(text, place)


def objection_in(text: Provenance, place: Place) -> Ruling | None:
    """As `objection`, for a channel whose audience the caller already has."""
    if text.internal and not place.audience.internal:
        return OUTSIDERS
    if source := closed_source(text.documents, place):
        return Ruling(Outcome.QUEUED, f"It draws on {source}, which this channel may no longer use.", Gate.SOURCE)
    return None


def closed_source(documents: Iterable[tuple[str, str]], place: Place) -> str:
    """The first source or tool that keeps one of these documents from the place. One that is gone sets no limit."""
    now = runtime.current()
    for name, key in documents:
        if connection := now.sources.get(name):
            source = connection.source
            if not connection.options.allow(place) or (
                isinstance(source, Restricted) and not source.allows(key, place)
            ):
                return name
        elif (tool := now.tools.get(name)) and not (tool.public or place.audience.internal):
            return name
    return ""
