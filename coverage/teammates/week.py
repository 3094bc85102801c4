"""The coming week: who is at work or on call, when Murph covers, and when nobody does."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum, auto

from django.utils import timezone

from coverage.models import Calendar, Schedule, Session, Teammate
from coverage.sessions import sessions
from coverage.sessions.scheduling import schedules
from coverage.sessions.scheduling.times import Window
from coverage.teammates import hours
from integrations.channels import names

DAYS = 7


class CoverKind(StrEnum):
    TEAMMATE = auto()
    MURPH = auto()
    ON_CALL = auto()
    # Murph covers, and has nobody to hand a question to.
    MURPH_ALONE = auto()
    # No teammate is at work, and Murph covers no channel.
    HOLE = auto()


WITHOUT_PEOPLE = (CoverKind.MURPH_ALONE, CoverKind.HOLE)


@dataclass(frozen=True)
class CoverRow:
    kind: CoverKind
    label: str
    spans: list[Window]


def coming() -> Window:
    now = timezone.now()
    return Window(now, now + timedelta(days=DAYS))


def workspaces() -> list[str]:
    rows = (Teammate.objects.all(), Schedule.objects.filter(enabled=True), Session.objects.unended())
    return list(dict.fromkeys(key for each in rows for key in each.values_list("workspace", flat=True)))


def rows(workspace: str, span: Window) -> list[CoverRow]:
    team = Teammate.objects.filter(workspace=workspace, enabled=True)
    people = [CoverRow(CoverKind.TEAMMATE, each.name, [*hours.shifts(each, span)]) for each in team]
    murph = _murph(workspace, span)
    empty = list(hours.without(span, (shift for row in people for shift in row.spans)))
    holes = [hole for each in empty for hole in hours.without(each, (cover for row in murph for cover in row.spans))]
    return [
        *people,
        *murph,
        *_on_call(workspace, span),
        CoverRow(CoverKind.MURPH_ALONE, "Murph alone", [part for each in empty for part in hours.without(each, holes)]),
        CoverRow(CoverKind.HOLE, "Nobody", holes),
    ]


def _murph(workspace: str, span: Window) -> list[CoverRow]:
    """One row for each set of channels."""
    covered: dict[tuple[str, ...], list[Window]] = defaultdict(list)
    for session in Session.objects.unended().filter(workspace=workspace):
        covered[tuple(sessions.channels_of(session))] += hours.within(
            [Window(session.starts_at, session.ends_at)], span
        )
    for schedule in Schedule.objects.filter(workspace=workspace, enabled=True):
        covered[tuple(sessions.channels_of(schedule))] += hours.within(schedules.unopened(schedule), span)
    return [
        CoverRow(
            CoverKind.MURPH,
            f"Murph in {', '.join(names.channel(workspace, key) for key in keys)}",
            _joined(windows, span),
        )
        for keys, windows in covered.items()
        if keys
    ]


def _on_call(workspace: str, span: Window) -> list[CoverRow]:
    in_use = [Session.objects.unended(), Schedule.objects.filter(enabled=True)]
    used = [pk for each in in_use for pk in each.filter(workspace=workspace).values_list("rota", flat=True) if pk]
    shifts = defaultdict(list)
    for rota in Calendar.objects.filter(pk__in=used):
        for shift, teammate in hours.on_call(rota, workspace, span):
            shifts[teammate.name if teammate else "someone who is not a teammate"].append(shift)
    return [CoverRow(CoverKind.ON_CALL, f"On call: {name}", _joined(windows, span)) for name, windows in shifts.items()]


def _joined(windows: Iterable[Window], span: Window) -> list[Window]:
    return list(hours.without(span, hours.without(span, windows)))
