"""When a teammate is at work, and who is on call."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import takewhile

from django.utils import timezone

from coverage.calendars import events
from coverage.calendars.events import Event
from coverage.models import Calendar, Teammate
from coverage.sessions.scheduling import zones
from coverage.sessions.scheduling.times import Window
from coverage.sessions.scheduling.timetable import Timetable, dates_in
from coverage.sessions.scheduling.weekly import parse_week
from coverage.teammates import calendar_names

LOOKAHEAD = timedelta(days=14)


def shifts(teammate: Teammate, span: Window) -> Iterator[Window]:
    """Their hours within the span, less their time off."""
    week = parse_week(teammate.hours)
    usual = Timetable(week, skipped_days=dates_in(teammate.days_off)).windows(span.start)
    away = [Window(*event.times(week.zone)) for event in _time_off(teammate)]
    return (part for shift in within(usual, span) for part in without(shift, away))


def next_shift(teammate: Teammate) -> Window | None:
    """The teammate's next shift, which starts now if they are at work."""
    now = timezone.now()
    return next(shifts(teammate, Window(now, now + LOOKAHEAD)), None)


def on_call(rota: Calendar, workspace: str, span: Window) -> list[tuple[Window, Teammate | None]]:
    """The rota's shifts that touch the span. None stands for someone whom no teammate's name fits."""
    known, zone = calendar_names.known_in(workspace), zones.named()
    timed = ((Window(*event.times(zone)), event) for event in events.of(rota))
    touching = ((at, event) for at, event in timed if at.start <= span.end and span.start < at.end)
    team = Teammate.objects.filter(workspace=workspace).in_bulk()
    found: list[tuple[Window, Teammate | None]] = []
    for at, event in touching:
        found += [(at, team.get(pk)) for pk in calendar_names.named_in(event, known)] or [(at, None)]
    return found


def on_call_at(rota: Calendar, workspace: str, moment: datetime) -> list[Teammate]:
    return [teammate for _, teammate in on_call(rota, workspace, Window(moment, moment)) if teammate]


def within(windows: Iterable[Window], span: Window) -> Iterator[Window]:
    """Windows that are in order, cut to the span."""
    for start, end in takewhile(lambda window: window.start < span.end, windows):
        if end > span.start:
            yield Window(max(start, span.start), min(end, span.end))


def without(window: Window, others: Iterable[Window]) -> Iterator[Window]:
    start = window.start
    for other in within(sorted(each for each in others if each.start < each.end), window):
        if start < other.start:
            yield Window(start, other.start)
        start = max(start, other.end)
    if start < window.end:
        yield Window(start, window.end)


def _time_off(teammate: Teammate) -> Iterator[Event]:
    for calendar in teammate.calendars.defer("events"):
        is_shared = calendar.kind == Calendar.Kind.TEAM_TIME_OFF
        yield from calendar_names.about(teammate, calendar) if is_shared else events.of(calendar)
