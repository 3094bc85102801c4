"""A calendar's stored events, and the times that they stand for."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta, tzinfo
from hashlib import blake2b

from django.conf import settings
from pydantic import BaseModel, ConfigDict

from coverage.models import Calendar
from integrations.text.words import words


class Event(BaseModel):
    """A time with no zone, such as the midnight of an all-day event, is on the clock of whomever it is about."""

    model_config = ConfigDict(frozen=True)

    start: datetime
    end: datetime
    # The `digests` of its title and its attendees, where the calendar's kind goes by names.
    about: str = ""

    def times(self, zone: tzinfo) -> tuple[datetime, datetime]:
        start, end = (each.replace(tzinfo=each.tzinfo or zone).astimezone(UTC) for each in (self.start, self.end))
        return start, end


def of(calendar: Calendar) -> list[Event]:
    return [Event.model_validate(each) for each in calendar.events]


def digests(text: str) -> str:
    """Each word as a keyed hash. A name can be found in them, and no name or reason for a leave is stored."""
    key = blake2b(settings.SECRET_KEY.encode()).digest()
    return "".join(f"<{blake2b(word.encode(), key=key, digest_size=6).hexdigest()}>" for word in words(text))


def whole_days(events: Iterable[Event], zone: tzinfo) -> frozenset[date]:
    """The days that an event fills. A free afternoon does not make a day off."""
    days = set()
    for start, end in (event.times(zone) for event in events):
        first = (start.astimezone(zone) - timedelta(microseconds=1)).date() + timedelta(days=1)
        # Some feeds end a day at 23:59.
        count = ((end.astimezone(zone) + timedelta(minutes=1)).date() - first).days
        days |= {first + timedelta(days=later) for later in range(count)}
    return frozenset(days)
