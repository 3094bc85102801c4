"""From a feed's text to the events that count, with their recurrences spelt out."""

import re
import threading
from collections import defaultdict
from datetime import date, datetime, time, timedelta
from typing import Any

from coverage.calendars.events import Event, digests
from coverage.models import Calendar
from integrations.errors import MurphError
from integrations.text.words import fold, storable

BEHIND, AHEAD = timedelta(days=2), timedelta(days=370)
MAX_EVENTS = 10_000
ABOUT_CHARACTERS = 500
# Google's holiday feeds also list working days, and say so only in a translated description.
OBSERVANCES = tuple(
    map(fold, ("observance", "gedenktag", "celebración", "comemoração", "data comemorativa", "journée d'obs", "祭日"))
)

# icalendar keeps a feed's own time zones by name, for the whole process, and Outlook gives many the same name.
_zones = threading.Lock()


def parse(data: bytes, kind: str, now: datetime) -> list[Event]:
    # Some feeds fold a long line in the middle of a character.
    text = re.sub(rb"\r?\n[ \t]", b"", data).decode(errors="replace")
    found = [_event(each, kind, now) for each in _occurrences(text, now) if _counts(each, kind)]
    if len(found) > MAX_EVENTS:
        raise MurphError(f"The feed has more than {MAX_EVENTS:,} events in the coming year.")
    return sorted(set(found), key=lambda event: (event.start.isoformat(), event.end.isoformat(), event.about))


def _occurrences(text: str, now: datetime) -> list[Any]:
    import icalendar
    import recurring_ical_events

    text = text.lstrip("\N{BYTE ORDER MARK}").strip()
    if not text.upper().startswith("BEGIN:VCALENDAR"):
        raise MurphError(
            "The address gives no iCalendar feed. If it asks to sign in, copy the calendar's secret address."
        )
    with _zones:
        icalendar.timezone.tzp.use_zoneinfo()
        try:
            feed = icalendar.Calendar.from_ical(text.encode())
            # One event with no start would fail the whole feed.
            feed.subcomponents = [each for each in feed.subcomponents if each.name != "VEVENT" or "DTSTART" in each]
            if any(map(_repeats_within_an_hour, feed.walk("VEVENT"))):
                raise MurphError("The feed has an event that repeats more than once an hour.")
            _part_shared_uids(feed)
            return list(recurring_ical_events.of(feed, skip_bad_series=True).between(now - BEHIND, now + AHEAD))
        except (ValueError, LookupError, TypeError, OverflowError) as error:
            raise MurphError("The feed is damaged, or was cut short.") from error


def _part_shared_uids(feed: Any) -> None:
    """Some feeds give unrelated one-off events one UID, and a UID is otherwise read as one event's versions."""
    by_uid = defaultdict(list)
    for each in feed.subcomponents:
        if each.name == "VEVENT" and "UID" in each:
            by_uid[str(each["UID"])].append(each)
    outdated = set()
    for uid, events in by_uid.items():
        if len(versions := [each for each in events if "RECURRENCE-ID" not in each]) < 2:
            continue
        moved = {each["RECURRENCE-ID"].dt for each in events if "RECURRENCE-ID" in each}
        newest = max(each.get("SEQUENCE", 0) for each in versions)
        for number, each in enumerate(versions):
            if each.get("SEQUENCE", 0) != newest:
                outdated.add(id(each))
            elif not ("RRULE" in each or "RDATE" in each or each["DTSTART"].dt in moved):
                each["UID"] = f"{uid}/{number}"
    feed.subcomponents = [each for each in feed.subcomponents if id(each) not in outdated]


def _repeats_within_an_hour(event: Any) -> bool:
    """Spelling out such a series could take hours."""
    rules = (rule for rule in _listed(event.get("RRULE")) if isinstance(rule, dict))
    return any(
        {"SECONDLY", "MINUTELY"} & {str(each).upper() for each in rule.get("FREQ", [])}
        or len(rule.get("BYMINUTE", [0])) * len(rule.get("BYSECOND", [0])) > 1
        for rule in rules
    )


def _counts(event: Any, kind: str) -> bool:
    if str(event.get("STATUS", "")).upper() == "CANCELLED":
        return False
    if kind == Calendar.Kind.HOLIDAYS:
        return not fold(str(event.get("DESCRIPTION", ""))).startswith(OBSERVANCES)
    # Outlook tells an absence from a meeting, and from a day of work at another place.
    status = event.get("X-MICROSOFT-CDO-BUSYSTATUS", "OOF")
    is_at_work = status == "WORKINGELSEWHERE" or (status != "OOF" and not _is_all_day(event))
    return kind == Calendar.Kind.ON_CALL or not is_at_work


def _is_all_day(event: Any) -> bool:
    """Outlook may write such an event from midnight to midnight in its author's zone."""
    return not isinstance(event.start, datetime) or event.get("X-MICROSOFT-CDO-ALLDAYEVENT") == "TRUE"


def _event(event: Any, kind: str, now: datetime) -> Event:
    people = [f"{each} {each.params.get('CN', '')}" for each in _listed(event.get("ATTENDEE"))]
    named = kind in (Calendar.Kind.TEAM_TIME_OFF, Calendar.Kind.ON_CALL)
    about = storable("\n".join([str(event.get("SUMMARY", "")), *people]))[:ABOUT_CHARACTERS] if named else ""
    start, end = _moment(event.start, now), _moment(event.end, now)
    if start == end and _is_all_day(event):  # Some feeds end a day on that day, and not on the next.
        end += timedelta(days=1)
    return Event(start=start, end=end, about=digests(about))


def _moment(when: date, now: datetime) -> datetime:
    """An event may run from long ago, or until the year 9999."""
    if not now.year - 2 <= when.year <= now.year + 2:
        when = date(min(max(when.year, now.year - 2), now.year + 3), 1, 1)
    return when if isinstance(when, datetime) else datetime.combine(when, time())


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
