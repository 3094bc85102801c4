"""Whom the events of a shared calendar are about."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache

from coverage.calendars import events
from coverage.calendars.events import Event
from coverage.models import Calendar, Teammate
from integrations.channels import names

# The digests of a name, and the id of a teammate who has it.
Known = tuple[tuple[str, int], ...]

_digests = lru_cache(maxsize=4096)(events.digests)


def known_in(workspace: str) -> Known:
    """A calendar seldom has the nickname that chat shows, so each of a teammate's names counts."""
    team = list(Teammate.objects.filter(workspace=workspace).values_list("pk", "actor", "calendar_names"))
    in_chat = names.spellings(workspace, [actor for _, actor, own in team if not own])
    return tuple(
        (digests, pk)
        for pk, actor, own in team
        for name in own or in_chat.get(actor) or [actor]
        if (digests := _digests(name))
    )


def named_in(event: Event, known: Known) -> list[int]:
    """A name does not count inside a longer one, so that "Ann" takes neither the shift nor the leave of "Ann Lee"."""
    rest, found = event.about, []
    for name in sorted({name for name, _ in known if name in rest}, key=lambda name: (-len(name), name)):
        if name in rest:
            found += [pk for theirs, pk in known if theirs == name and pk not in found]
            rest = rest.replace(name, " ")
    return found


def about(teammate: Teammate, calendar: Calendar) -> list[Event]:
    return _by_teammate(calendar, (calendar.fence, calendar.read_at), known_in(teammate.workspace)).get(teammate.pk, [])


@lru_cache(maxsize=16)
def _by_teammate(calendar: Calendar, version: tuple[int, datetime | None], known: Known) -> Mapping[int, list[Event]]:
    """Each teammate's events, worked out again only when the feed is read or a name changes."""
    found = defaultdict(list)
    for event in events.of(calendar):
        for pk in named_in(event, known):
            found[pk].append(event)
    return found
