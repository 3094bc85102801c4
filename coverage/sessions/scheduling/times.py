"""A moment or a stretch of time, as people type it. What has two readings is refused, with both."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from django.utils import timezone

from coverage.sessions.scheduling import zones
from coverage.sessions.scheduling.vocabulary import CLOCK, DAY, TO, calendar_date, clock, tidy, weekday
from integrations.errors import MurphError

EXAMPLES = "such as '9am tomorrow', 'Friday 18:00', '24 Dec 09:00' or 'in 2 hours'"

_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NUMBERS = {"half an": 0.5, "half a": 0.5, "an": 1, "a": 1} | {word: count for count, word in enumerate(_COUNTS, 1)}
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_AMOUNT = (
    rf"(\d{{1,6}}(?:\.\d+)? ?|(?:{'|'.join(_NUMBERS)}) )"
    r"(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:(?:ee)?ks?)?)(?![a-z])"
)
_DURATION = re.compile(rf"(?:in |for )?(?:the next )?((?:{_AMOUNT}(?:,| and)? ?)+)(?: ?from now)?")
_ISO = re.compile(r"\d{4}-\d\d-\d\d[t ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d)?")
_BETWEEN_ENDS = (r"(?:^| )(?:to|until|'?till?|through|thru) ", " - ", " (?=for )", rf"(?<![\d-]{{3}})-(?={CLOCK}$)")
_PART_OF_DAY = re.compile(r"\b(?:in the |this )?(morning|afternoon|evening|night)\b")
_USUAL_CLOCKS = {"morning": 9 * 60, "afternoon": 14 * 60, "evening": 18 * 60}
# Only a clock that no date could hold: a bare number counts after "at", or where nothing else is left.
_SURE_CLOCK = re.compile(rf"(?:\bat |@ ?|(?<![\w./-])(?=[nm]|\d+(?:[:h]|(?:\.\d\d)? ?(?:[ap]m|o'?clock))))({CLOCK})")
_NAMED_DAY = re.compile(rf"\b(?:(?:this |coming )?(next )?({DAY})|((?:the )?day after )?(?:tomorrow|tmrw)\b|(today)\b)")


class Window(NamedTuple):
    start: datetime
    end: datetime


def parse_time(text: str, zone: str | None = None, now: datetime | None = None, *, hour: int | None = None) -> datetime:
    """The next such moment, in UTC. `hour` serves for a day with no time, which is otherwise refused."""
    now = now or timezone.now()
    rest, place = zones.take(tidy(text), zone)
    with _within_the_calendar(text):
        return _moment(rest, now.astimezone(place), now, hour=hour)


def parse_span(text: str, zone: str | None = None, now: datetime | None = None) -> Window:
    """From now, unless the text names a start: 'until 9am', 'for 2h', 'Friday 18:00 to Monday 09:00'."""
    now = now or timezone.now()
    rest, place = zones.take(tidy(text), zone)
    first, last, until = _ends(rest.strip())
    local = now.astimezone(place)
    with _within_the_calendar(text):
        start = _moment(first, local, now, beside=last) if first else now
        length = None if until and not last.startswith("for ") else _duration(last)
        end = _moment(last, local, start, beside=first) if length is None else start + length
        # "16:00 to 20:00" at half past four is the one under way.
        if re.fullmatch(CLOCK, first) and re.fullmatch(CLOCK, last):
            soonest_end = _moment(last, local, now, beside=first)
            start, end = (now, soonest_end) if soonest_end < end else (start, end)
    if end <= max(start, now):
        raise MurphError(f"The end, {show(end, place)}, is not after {'the start' if end <= start else 'now'}.")
    return Window(start, end)


def parse_end(text: str, start: datetime, zone: str | None = None) -> datetime:
    """The end of something that starts at `start`: a time after it, or a length."""
    rest, place = zones.take(tidy(text), zone)
    rest = re.sub(rf"^{TO} ", "", rest.strip())
    with _within_the_calendar(text):
        length = None if rest.startswith("in ") else _duration(rest)
        return start + length if length else _moment(rest, timezone.now().astimezone(place), start)


def show(moment: datetime, zone: str | tzinfo | None = None) -> str:
    local = moment.astimezone(zone if isinstance(zone, tzinfo) else zones.named(zone))
    year = "" if local.year == timezone.now().year else f" {local.year}"
    return f"{local:%a} {local.day} {local:%b}{year} {local:%H:%M %Z}"


def instants(wall: datetime, zone: tzinfo) -> list[datetime]:
    """When a clock shows this: never if it skips the time, and twice if it repeats it."""
    both = {wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)}
    return sorted(each for each in both if each.astimezone(zone).replace(tzinfo=None) == wall)


def on_the_clock(day: date, minutes: int) -> datetime:
    return datetime.combine(day, time()) + timedelta(minutes=minutes)


@contextmanager
def _within_the_calendar(text: str) -> Iterator[None]:
    try:
        yield
    except (OverflowError, ValueError) as error:
        raise MurphError(f"'{text.strip()}' is not a time that exists.") from error


def _ends(text: str) -> tuple[str, str, bool]:
    """The start, if any, the end, and whether the text is in two parts."""
    text = re.sub(r"^(?:from|starting) ", "", text)
    for between in () if _ISO.fullmatch(text) else _BETWEEN_ENDS:
        if len(ends := re.split(between, text, maxsplit=1)) == 2:
            return ends[0].strip(), ends[1].strip(), True
    return "", text, False


def _duration(text: str) -> timedelta | None:
    if not (found := _DURATION.fullmatch(re.sub(r"(\dh ?\d\d?)$", r"\1m", text))):
        return None
    amounts = re.findall(_AMOUNT, found[1])
    return timedelta(seconds=sum((_NUMBERS.get(n.strip()) or float(n)) * _UNITS[unit[0]] for n, unit in amounts))


def _moment(text: str, now: datetime, after: datetime, *, hour: int | None = None, beside: str = "") -> datetime:
    """`now` is local, and says which day is today. A bare time or weekday is the first one past `after`."""
    text, zone = text.strip(" ,"), now.tzinfo or UTC
    if text == "now":
        return now.astimezone(UTC)
    if _ISO.fullmatch(text):
        exact = datetime.fromisoformat(text.upper())
        return exact.astimezone(UTC) if exact.tzinfo else _only_instant(exact, zone)
    if not re.fullmatch(r"\d\d?h(?:\d\d)?", text) and (length := _duration(text)):
        return now.astimezone(UTC) + length
    rest, minutes = _take_clock(text, beside)
    local_after = after.astimezone(zone).replace(tzinfo=None)
    days = _days(rest, now.date(), local_after.date(), text)
    if minutes is None and hour is None:
        raise MurphError(f"'{text}' needs a time of day, as in '{text} 09:00'.")
    walls = [on_the_clock(day, (hour or 0) * 60 if minutes is None else minutes) for day in days]
    return _only_instant(next((wall for wall in walls if wall > local_after), walls[0]), zone)


def _take_clock(text: str, beside: str) -> tuple[str, int | None]:
    text = re.sub(r"\bthis (?=morning|afternoon|evening)", "today ", text.replace("tonight", "today night"))
    part = found[1] if (found := _PART_OF_DAY.search(text)) else ""
    text = _PART_OF_DAY.sub(" ", text)
    lone = re.fullmatch(rf"\W*(?:on )?({CLOCK})\W*", _NAMED_DAY.sub(lambda day: " " * len(day[0]), text))
    if not (found := _SURE_CLOCK.search(text) or lone):
        return text, _USUAL_CLOCKS.get(part)
    half = {"morning": "a", "afternoon": "p", "evening": "p"}.get(part, "")
    if part == "night" and re.match(r"(?:[6-9]|1[01])(?!\d)", found[1]):
        half = "p"
    other = _SURE_CLOCK.search(beside) or re.fullmatch(f"({CLOCK})", beside)
    minutes = clock(found[1], half=half, beside=other[1] if other else "")
    # "Friday night at 1am" is on Saturday.
    if part == "night" and minutes < 6 * 60:
        minutes += 24 * 60
    return f"{text[: found.start(1)]} {text[found.end(1) :]}", minutes


def _days(text: str, today: date, start: date, whole: str) -> list[date]:
    """The days that the text could mean, soonest first."""
    named = _NAMED_DAY.search(text)
    rest = re.sub(r"\b(?:at|on|by)\b|[@,]", " ", _NAMED_DAY.sub(" ", text, count=1)).strip()
    if not whole or (rest and not re.search(r"\d", rest)):
        raise MurphError(f"'{whole}' is not a time that Murph can read. Write one {EXAMPLES}.")
    if rest:
        day = calendar_date(rest, today)
        if named and not (named[2] and weekday(named[2]) == day.weekday()):
            raise MurphError(f"{day.day} {day:%B %Y} is a {day:%A}, which does not fit '{named[0]}'.")
        return [day]
    if not named:
        return [start, start + timedelta(days=1)]
    if not named[2]:
        return [today + timedelta(days=0 if named[4] else 2 if named[3] else 1)]
    first = start + timedelta(days=(weekday(named[2]) - start.weekday()) % 7)
    week_later = first + timedelta(days=7)
    if named[1] and first.weekday() > today.weekday() and start == today:
        choices = " or ".join(f"{day.day} {day:%B}" for day in (first, week_later))
        raise MurphError(f"'{named[0]}' could be {choices}. Write the date.")
    return [week_later] if named[1] and first == today else [first, week_later]


def _only_instant(wall: datetime, zone: tzinfo) -> datetime:
    found = instants(wall, zone)
    if len(found) == 1:
        return found[0]
    when = f"{wall:%H:%M} on {wall.day} {wall:%B}"
    if not found:
        raise MurphError(f"The clocks skip {when} in {zone}. Choose a time before or after the change.")
    choices = " or ".join(each.astimezone(zone).isoformat(timespec="minutes") for each in found)
    raise MurphError(f"The clocks show {when} twice in {zone}. Write {choices}.")
