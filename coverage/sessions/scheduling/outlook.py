"""What is covered now and next."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice

from django.utils import timezone

from coverage.models import Schedule, Session
from coverage.sessions import sessions
from coverage.sessions.scheduling import schedules
from integrations.runtime import runtime

# Cover that runs on for longer than this stands for "always", unless it is for a person who is away.
LONGEST_ABSENCE = timedelta(days=21)
WINDOWS_READ = 20


@dataclass(frozen=True)
class Cover:
    """A session, or a window for which a schedule will open one."""

    starts_at: datetime
    ends_at: datetime
    workspace: str
    channels: list[str]
    away: str
    session: Session | None
    schedule: Schedule | None

    @property
    def active(self) -> bool:
        return self.session is not None and self.starts_at <= timezone.now() < self.ends_at


def coming(limit: int = 5, *, workspace: str | None = None, channel: str | None = None) -> list[Cover]:
    """The sessions and scheduled windows that have not ended, soonest first."""
    scope = {"workspace": workspace} if workspace else {}
    found = [
        Cover(each.starts_at, each.ends_at, each.workspace, sessions.channels_of(each), each.away, each, each.schedule)
        for each in Session.objects.unended().filter(**scope).select_related("schedule")
    ]
    found += [
        Cover(*window, each.workspace, sessions.channels_of(each), each.away, None, each)
        for each in Schedule.objects.filter(enabled=True, **scope)
        for window in islice(schedules.unopened(each), limit)
    ]
    wanted = (cover for cover in found if channel is None or channel in cover.channels)
    return sorted(wanted, key=lambda cover: (cover.starts_at, cover.ends_at))[:limit]


def channels() -> dict[str, list[str]]:
    """By workspace: those that are watched, and those that a session or a schedule covers now or later."""
    found = {workspace: list(keys) for workspace, keys in runtime.current().config.watch.items()}
    for scope in (*Session.objects.unended(), *Schedule.objects.filter(enabled=True)):
        found[scope.workspace] = list(dict.fromkeys([*found.get(scope.workspace, []), *scope.channels]))
    return found


def return_time(session: Session, channel: str) -> datetime | None:
    """When people are back: at the first gap in the cover that follows this session. None if no gap is in sight."""
    if session.status != "active":
        return None
    end, covers = session.ends_at, coming(WINDOWS_READ, workspace=session.workspace, channel=channel)
    for cover in covers:
        if cover.starts_at <= end and (not session.away or cover.away == session.away):
            end = max(end, cover.ends_at)
    unbroken = len(covers) == WINDOWS_READ and covers[-1].ends_at == end
    return None if unbroken or (not session.away and end - timezone.now() > LONGEST_ABSENCE) else end
