"""From a week's hours and its exceptions to real windows of time."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from coverage.sessions.scheduling.times import Window, instants, on_the_clock
from coverage.sessions.scheduling.vocabulary import DAY, DAY_MINUTES, TO, calendar_date, tidy, weekday
from coverage.sessions.scheduling.weekly import Week
from integrations.errors import MurphError

# Unbroken cover is cut here, so that it still gets briefs.
LONGEST = timedelta(days=7)
MAX_RANGE_DAYS = 366

_ONE_DAY = timedelta(days=1)
# A comma before a lone year belongs to its date.
_BETWEEN_DATES = re.compile(r";|\band\b|,(?! ?\d{4}\b(?![-/.]))")
_DAY_NUMBER = r"\d\d?(?:st|nd|rd|th)?"
# A bare hyphen joins two days only where it cannot be part of one date.
_THROUGH = re.compile(rf" {TO} |\.\.|(?<=\d\.)-|-(?={_DAY_NUMBER} (?!{TO})[a-z]|[a-z]+ \d)")
_MONTH_FIRST = re.compile(rf"^([a-z]+)\.? ({_DAY_NUMBER}) ?{TO} ?({_DAY_NUMBER})(?=$|,? \d{{4}}$)")


@dataclass(frozen=True)
class Timetable:
    week: Week
    # The team is off, so these are covered whole.
    days_off: frozenset[date] = frozenset()
    # Nothing is covered on these.
    skipped_days: frozenset[date] = frozenset()

    def windows(self, after: datetime) -> Iterator[Window]:
        """All windows to come, in order, and merged where they touch. One that is under way starts at `after`."""
        joined = None
        for start, end in self._pieces(after.astimezone(self.week.zone).date() - _ONE_DAY):
            if end <= (floor := joined.end if joined else after):
                continue
            if joined and start <= joined.end and joined.end - joined.start < LONGEST:
                joined = Window(joined.start, end)
                continue
            if joined:
                yield joined
            joined = Window(max(start, floor), end)

    def _pieces(self, day: date) -> Iterator[Window]:
        while True:
            for start, end in sorted(self._minutes(day)):
                # Where the clocks repeat an hour, cover both.
                first, last = self._instants(day, start)[0], self._instants(day, end)[-1]
                if first < last:
                    yield Window(first, last)
            day += _ONE_DAY

    def _minutes(self, day: date) -> Iterator[tuple[int, int]]:
        if day in self.skipped_days:
            return
        if day in self.days_off:
            yield 0, DAY_MINUTES
        # Monday morning is the end of the weekend, though no night starts on Sunday.
        after_free_day = self._is_whole(day - _ONE_DAY)
        for stretch in self.week.stretches:
            since = (day.weekday() - stretch.day) % 7 * DAY_MINUTES
            for passed in (since, since + 7 * DAY_MINUTES):
                if stretch.end > passed:
                    yield max(stretch.start - passed, 0), min(stretch.end - passed, DAY_MINUTES)
            if after_free_day and stretch.overnight and stretch.day == day.weekday():
                yield 0, stretch.end - DAY_MINUTES

    def _is_whole(self, day: date) -> bool:
        listed = any(stretch.whole_day and stretch.day == day.weekday() for stretch in self.week.stretches)
        return (listed or day in self.days_off) and day not in self.skipped_days

    def _instants(self, day: date, minutes: int) -> list[datetime]:
        """A time that the clocks skip is the moment of the jump."""
        while not (found := instants(on_the_clock(day, minutes), self.week.zone)):
            minutes += 1
        return found


def parse_days(entries: Iterable[str], today: date) -> list[str]:
    """Typed dates and ranges, as sorted `2027-12-24` or `2027-12-24 to 2027-12-26`."""
    lines = (re.sub(rf"\b({DAY}),", r"\1 ", tidy(line)) for entry in entries for line in entry.splitlines())
    parts = (part.strip() for line in lines for part in _BETWEEN_DATES.split(line))
    return sorted({_on_its_weekdays(part, today) for part in parts if part})


def dates_in(ranges: Iterable[str]) -> frozenset[date]:
    """Every day of the ranges that `parse_days` returned."""
    ends = ((date.fromisoformat(each[:10]), date.fromisoformat(each[-10:])) for each in ranges)
    return frozenset(first + timedelta(days=later) for first, last in ends for later in range((last - first).days + 1))


def _on_its_weekdays(text: str, today: date) -> str:
    """A date or a range, whose weekdays, if it names any, must be the right ones."""
    before, *named = re.split(rf"\b({DAY})", text)
    dates = " ".join(" ".join([before, *named[1::2]]).split())
    if named and not re.search(r"\d", dates):
        raise MurphError(f"'{text}' is not a date. Write one such as 24 December. Weekdays belong in the weekly hours.")
    found = _date_range(dates, today)
    ends = [date.fromisoformat(found[:10]), date.fromisoformat(found[-10:])]
    # A lone weekday belongs to the end of the range that it stands at.
    for word, day in zip(named[::2], ends[1:] if _THROUGH.search(before) else ends, strict=False):
        if weekday(word) != day.weekday():
            raise MurphError(f"{day.day} {day:%B %Y} is a {day:%A}, which does not fit '{word.strip('.').title()}'.")
    return found


def _date_range(text: str, today: date) -> str:
    ends = _THROUGH.split(_MONTH_FIRST.sub(r"\2 to \3 \1", text), maxsplit=1)
    last = calendar_date(ends[-1], today)
    if len(ends) == 1:
        return str(last)
    if last.year < 2:
        raise MurphError(f"'{text}' is too long ago.")
    # A first day with no month or year takes them from the last.
    first = f"{ends[0]} {last:%B}" if re.fullmatch(rf"{_DAY_NUMBER}\.?", ends[0]) else ends[0]
    start = calendar_date(first, last - timedelta(days=364))
    if not 0 <= (last - start).days <= MAX_RANGE_DAYS:
        raise MurphError(f"'{text}' must run forwards, for a year at most.")
    return f"{start} to {last}"
