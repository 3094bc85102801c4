"""Could not look is never found nothing. The run is tried again, and then fails with the cause."""

from collections.abc import Iterator

from coverage.gathering.inquiry import Inquiry
from coverage.intake import platform_state
from coverage.models import Run
from coverage.runs.timeline import Timeline
from integrations.channels.base import Audience, Platform
from integrations.errors import ServiceError
from integrations.index import status
from integrations.jobs import jobs
from integrations.sources.base import Place
from integrations.text.secrets import mask

# The seconds before each further try. They are few, since a model may draft on every one.
WAITS = (3, 15)
UNCHECKED = "Murph could not check who reads the channel, so it left out the team's internal sources."


def place(run: Run, platform: Platform, timeline: Timeline) -> Place:
    """On the last try an unknown audience will do: the message is still screened, and a public source may answer."""
    channel = run.thread.channel
    try:
        return platform_state.checked_place(channel, platform)
    except ServiceError as error:
        if error.retry and run.attempts < jobs.MAX_ATTEMPTS:
            raise ServiceError(f"Murph could not check who reads the channel. {error}", wait=error.wait) from error
        timeline.note("error", message=mask(f"{UNCHECKED} {error}"))
    return Place(channel.workspace, channel.key, Audience.UNKNOWN)


def unsynced(inquiry: Inquiry) -> list[str]:
    """Ask before the search: a sync that ends during the run came too late for it."""
    names = status.in_first_sync(inquiry.runtime.sources_for(inquiry.place).values())
    return [f"Murph had not finished its first sync of {name}." for name in names]


def refuse_if_any(inquiry: Inquiry, known: list[str]) -> None:
    """Raises if the answer that a run did not find may be in a place that it could not read, `known` or not."""
    if causes := [*_unchecked(inquiry), *_unread(inquiry), *known]:
        last = inquiry.run.attempts > len(WAITS)
        raise ServiceError(" ".join(causes), retry=not last, wait=None if last else WAITS[inquiry.run.attempts - 1])


def _unchecked(inquiry: Inquiry) -> list[str]:
    if len(inquiry.runtime.sources_for(inquiry.place)) == len(inquiry.runtime.sources):
        return []
    return [event.details["message"] for event in inquiry.timeline.events if event.kind == "error"]


def _unread(inquiry: Inquiry) -> Iterator[str]:
    """The failures of the team's own sources. A web search is a last resort, and a tool's error may be the model's."""
    team = [name for name, each in inquiry.runtime.sources_for(inquiry.place).items() if not each.outside]
    failures = status.unavailable(team)
    for event in inquiry.timeline.events:
        if event.kind == "retrieved":
            failures |= event.details["failures"]
    return (f"Murph could not read {name}. {failures[name]}" for name in team if name in failures)
