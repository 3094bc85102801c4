"""The hours of a week, read from a phrase such as "weekdays 18:00 to 09:00 Europe/Berlin, and weekends"."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import tzinfo
from itertools import pairwise
from typing import NamedTuple

from coverage.sessions.scheduling import zones
from coverage.sessions.scheduling.vocabulary import CLOCK, DAY, DAY_MINUTES, DAYS, TO, clock, show_clock, tidy, weekday
from integrations.errors import MurphError

EXAMPLE = "weekdays 18:00 to 09:00 Europe/Berlin, and weekends"
GROUPS = {"every day": range(7), "weekdays": range(5), "weekends": range(5, 7)}
WHOLE_DAY = (0, DAY_MINUTES)
WHICH_DAYS = "Which hours go with which days? Put a semicolon before days that have other hours."
EXCEPT = (
    "'except' leaves out days, as in 'weekdays 17:00 to 09:00 except Friday'. Write the hours that Murph covers, "
    "and put a semicolon before days that have other hours."
)

_SYNONYMS = {
    r"\b24/7\b|\balways\b": "all day",
    r"\b(?:daily|everyday|each day|all week)\b": "every day",
    r"\b(?:nightly|every ?night)\b": "every day nights",
    r"\b(?:week|work(?:ing)?|business) ?days?\b": "weekdays",
    r"\b(?:week|work) ?nights?\b": "weekdays nights",
    r"\bweek-?ends?\b": "weekends",
    rf"\bbetween ({CLOCK}) and\b": r"\1 to",
    # A comma sets a group of days apart. In "Monday, Wednesday, and Friday" it does not.
    r"(?<=weekdays|weekends) *, *and\b|, *and (?=(?:on |all |the )*week)|\bplus\b": ";",
}
_TOKEN = re.compile(
    rf"(?P<long>(?P<day>{DAY}),? (?:at |from )?(?P<since>{CLOCK}) ?{TO} ?"
    rf"(?P<last_day>{DAY}),? (?:at )?(?P<till>{CLOCK}))"
    rf"|(?P<hours>(?P<start>{CLOCK}) ?{TO} ?(?P<end>{CLOCK})|all[ -]day)"
    rf"|(?P<days>(?P<first>{DAY})(?: ?{TO} ?(?P<last>{DAY}))?|{'|'.join(GROUPS)})"
    r"|(?P<but>except|but not)\b"
    r"|(?P<night>nights?|overnight)\b"
    r"|(?:and|on|at|from|every|each|the|all)\b|[\s,&+/:.]"
    r"|(?P<unknown>\S+)"
)


class Stretch(NamedTuple):
    """Minutes on the wall clock, counted from the midnight that starts `day`. Monday is 0."""

    day: int
    start: int
    end: int

    @property
    def whole_day(self) -> bool:
        return self.start == 0 and self.end == DAY_MINUTES

    @property
    def overnight(self) -> bool:
        return DAY_MINUTES < self.end < self.start + DAY_MINUTES


@dataclass(frozen=True)
class Week:
    stretches: frozenset[Stretch]
    zone: tzinfo

    def __str__(self) -> str:
        days = defaultdict(list)
        for stretch in sorted(self.stretches):
            days[stretch.start, stretch.end].append(stretch.day)
        return f"{'; '.join(part for hours in days for part in _phrases(days[hours], *hours))} ({self.zone})"


@dataclass
class _Clause:
    days: list[set[int]] = field(default_factory=list)
    hours: list[tuple[int, int]] = field(default_factory=list)
    excepted: set[int] | None = None
    opened_by: str = ""
    at_night: bool = False

    @property
    def named_days(self) -> set[int]:
        return set().union(*self.days or [set(range(7))])

    def excepts(self, token: re.Match[str]) -> bool:
        """In "weekdays except Friday and weekends", the weekends are no exception."""
        if self.excepted is None:
            return False
        return not (self.excepted and token[0] in GROUPS and self.named_days.isdisjoint(GROUPS[token[0]]))

    def is_closed_by(self, kind: str, token: re.Match[str]) -> bool:
        """Beside other hours, "all day" can only be about other days."""
        return bool(self.days and self.hours) and (kind == self.opened_by or token[0].startswith("all"))

    def stretches(self) -> list[Stretch]:
        if self.at_night and not self.hours:
            raise MurphError("Say which hours the night has, as in '18:00 to 09:00'.")
        if self.excepted is not None and not (self.excepted and self.opened_by):
            raise MurphError(EXCEPT)
        if self.hours and len(self.days) > 1 and len(self.named_days) == 7 and max(map(len, self.days)) > 1:
            raise MurphError("Do those hours hold on all of these days? Write 'every day', or 'weekends all day'.")
        if WHOLE_DAY in self.hours and len(set(self.hours)) > 1:
            raise MurphError(WHICH_DAYS)
        days = self.named_days - (self.excepted or set()) if self.opened_by else ()
        return [Stretch(day, *hours) for day in days for hours in self.hours or [WHOLE_DAY]]


def parse_week(text: str, zone: str | None = None) -> Week:
    rest, place = zones.take(tidy(text), zone)
    for pattern, plain in _SYNONYMS.items():
        rest = re.sub(pattern, plain, rest)
    if stretches := frozenset(stretch for part in rest.split(";") for stretch in _read(" ".join(part.split()))):
        return Week(stretches, place)
    raise MurphError(f"The schedule covers no time. Write one such as '{EXAMPLE}'.")


def _read(text: str) -> Iterator[Stretch]:
    """Days go with the hours after them, or with those before them if the text starts with hours."""
    clauses = [_Clause()]
    for token in _TOKEN.finditer(text):
        kind, clause = token.lastgroup, clauses[-1]
        if kind == "unknown":
            raise MurphError(f"Murph cannot read '{token[0]}' in a schedule. Write one such as '{EXAMPLE}'.")
        if kind == "long":
            yield _long_stretch(token)
        elif kind == "night":
            clause.at_night = True
        elif kind == "but":
            clause.excepted = set()
        elif kind == "days" and clause.excepts(token):
            clause.excepted = (clause.excepted or set()) | _days(token)
        elif kind in ("days", "hours"):
            if kind == "hours" and clause.excepted is not None and (clause.hours or not clause.excepted):
                raise MurphError(EXCEPT)
            if clause.is_closed_by(kind, token):
                clauses.append(clause := _Clause())
            clause.opened_by = clause.opened_by or kind
            clause.days += [_days(token)] if kind == "days" else []
            clause.hours += [_hours(token)] if kind == "hours" else []
    for before, after in pairwise(clauses):
        # The text changed its order, as in "weekdays 18:00 to 09:00 and 10:00 to 14:00 on weekends".
        if not after.days or (len(before.hours) > 1 and not after.hours):
            raise MurphError(WHICH_DAYS)
    for clause in clauses:
        yield from clause.stretches()


def _days(token: re.Match[str]) -> set[int]:
    if token[0] in GROUPS:
        return set(GROUPS[token[0]])
    first, last = weekday(token["first"]), weekday(token["last"] or token["first"])
    return {(first + later) % 7 for later in range((last - first) % 7 + 1)}


def _hours(token: re.Match[str]) -> tuple[int, int]:
    if not token["start"]:
        return WHOLE_DAY
    start, end = _clocks(token["start"], token["end"])
    start %= DAY_MINUTES
    if start == end != 0:
        raise MurphError(f"'{token[0]}' starts and ends at the same time. Write 'all day', or name the last day.")
    return start, end + DAY_MINUTES if end <= start else end


def _long_stretch(token: re.Match[str]) -> Stretch:
    start, end = _clocks(token["since"], token["till"])
    day = weekday(token["day"]) + start // DAY_MINUTES
    start %= DAY_MINUTES
    end += (weekday(token["last_day"]) - day) % 7 * DAY_MINUTES
    return Stretch(day % 7, start, start + ((end - start) % (7 * DAY_MINUTES) or 7 * DAY_MINUTES))


def _clocks(start: str, end: str) -> tuple[int, int]:
    return clock(start, beside=end), clock(end, beside=start)


def _phrases(days: list[int], start: int, end: int) -> list[str]:
    if end - start >= DAY_MINUTES and (start, end) != WHOLE_DAY:
        later, last = divmod(end, DAY_MINUTES)
        return [f"{_name(day)} {show_clock(start)} to {_name(day + later)} {show_clock(last)}" for day in days]
    group = next((name for name, members in GROUPS.items() if list(members) == days), ", ".join(map(_name, days)))
    hours = f"{show_clock(start)} to {show_clock(end % DAY_MINUTES)}" if end - start < DAY_MINUTES else "all day"
    return [f"{group} {hours}"]


def _name(day: int) -> str:
    return DAYS[day % 7][:3].title()
