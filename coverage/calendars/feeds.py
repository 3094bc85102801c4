"""Adding, reading and removing feeds. The admin, the CLI and the API all come here."""

import re
from datetime import timedelta
from typing import Any

from django.utils import timezone

from coverage.calendars.parsing import parse
from coverage.models import Calendar, Schedule, Session
from integrations.audit import audit
from integrations.db import database
from integrations.db.database import write
from integrations.db.validating import as_murph_error
from integrations.errors import Conflict, MurphError, NotFound
from integrations.host.files import suggest
from integrations.jobs import jobs, outbox
from integrations.runtime import configuring, runtime
from integrations.text.secrets import mask

EVERY = timedelta(minutes=15)
MAX_BYTES = 5_000_000


def named(name: str, *kinds: Calendar.Kind) -> Calendar:
    """With `kinds`, it must be of one of them."""
    if not (calendar := Calendar.objects.filter(name=name).first()):
        known = list(Calendar.objects.values_list("name", flat=True))
        raise NotFound(f"There is no calendar named '{name}'. {suggest(name, known)}")
    if kinds and calendar.kind not in kinds:
        raise MurphError(f"The calendar '{name}' is of the kind {calendar.kind}. This takes {' or '.join(kinds)}.")
    return calendar


def try_out(calendar: Calendar, url: str) -> None:
    """Reads the feed into the calendar, without saving it, so that a wrong address is refused at once."""
    with as_murph_error():
        calendar.clean_fields()
    others = Calendar.objects.exclude(pk=calendar.pk).only("name")
    if twin := next((each for each in others if each.secret_name == calendar.secret_name), None):
        raise Conflict(f"A calendar named '{twin}' exists. Choose another name.")
    calendar.events, calendar.read_at, calendar.error = _read(calendar, url), timezone.now(), ""


def save(calendar: Calendar, url: str, *, by: str) -> Calendar:
    """Stores a calendar that `try_out` has read, and its address."""
    configuring.change({}, {calendar.secret_name: url.strip()}, by=by)
    with write(durable=True):
        verb = "changed" if calendar.pk else "added"
        calendar.due_at, calendar.fence = timezone.now() + EVERY, calendar.fence + 1
        calendar.save()
        audit.record(by, f"{verb} calendar", calendar, kind=calendar.kind)
        outbox.publish("calendar.changed", calendar=calendar.pk)
    return calendar


def users_of(calendar: Calendar) -> list[Schedule | Session]:
    return [
        *Schedule.objects.filter(rota=calendar),
        *Schedule.objects.filter(holidays=calendar),
        *Session.objects.unended().filter(rota=calendar, schedule=None),
    ]


def remove(calendar: Calendar, *, by: str) -> None:
    with write(durable=True):
        if users := users_of(calendar):
            raise Conflict(f"The calendar '{calendar}' is in use. First take it out of: {', '.join(map(str, users))}.")
        audit.record(by, "deleted calendar", calendar)
        outbox.publish("calendar.changed", calendar=calendar.pk)
        calendar.delete()
    configuring.change({}, {calendar.secret_name: None}, by=by)


def refresh_now(calendar: Calendar) -> Calendar:
    with write():
        Calendar.objects.filter(pk=calendar.pk).update(due_at=timezone.now(), attempts=0)
    refresh(calendar.pk)
    calendar.refresh_from_db()
    return calendar


def refresh(calendar_id: int) -> None:
    jobs.work(Calendar.objects.all, calendar_id, _attempt, _keep_last_copy)


def _attempt(lease: jobs.Lease[Calendar]) -> None:
    calendar = lease.job
    try:
        events = _read(calendar, runtime.current().credentials.need(calendar.secret_name, "This calendar"))
    except MurphError as error:
        return _keep_last_copy(lease, str(error))
    with write():
        if events != calendar.events:
            outbox.publish("calendar.changed", calendar=calendar.pk)
        lease.postpone(EVERY.total_seconds(), events=events, read_at=timezone.now(), error="", attempts=0)
    return None


def _keep_last_copy(lease: jobs.Lease[Calendar], error: str) -> None:
    with write():
        # One miss is common. Operators hear of the second.
        if lease.job.error:
            outbox.publish("calendar.failed", calendar=lease.job.pk)
        lease.postpone(EVERY.total_seconds(), error=mask(error), attempts=0)


def _read(calendar: Calendar, url: str) -> list[dict[str, Any]]:
    from integrations.sources.web.public_web import download  # Loading httpx2 would slow every command.

    address = re.sub(r"^webcals?://", "https://", url.strip(), flags=re.IGNORECASE)
    if not address.lower().startswith(("https://", "http://")):
        raise MurphError("A calendar's address starts with https:// or webcal://.")
    database.release()
    data = download(address, max_bytes=MAX_BYTES, intranet=calendar.private_network).data
    return [event.model_dump(mode="json") for event in parse(data, calendar.kind, timezone.now())]
