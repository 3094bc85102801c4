"""Adding, changing and removing teammates. The admin, `/murph`, the CLI and the API all come here."""

from collections.abc import Iterable

from django.db import IntegrityError
from django.utils import timezone

from coverage.models import Calendar, Teammate
from coverage.sessions import sessions
from coverage.sessions.scheduling.timetable import parse_days
from coverage.sessions.scheduling.weekly import parse_week
from coverage.teammates import handoffs
from integrations.audit import audit
from integrations.channels.base import Personal
from integrations.db.database import write
from integrations.db.validating import as_murph_error
from integrations.errors import Conflict, MurphError
from integrations.runtime import runtime
from integrations.text.words import storable, words

EXAMPLE = "weekdays 09:00 to 17:00 Europe/Lisbon"
TIME_OFF = (Calendar.Kind.TIME_OFF, Calendar.Kind.TEAM_TIME_OFF, Calendar.Kind.HOLIDAYS)
MAX_PHRASES, PHRASE_CHARACTERS = 50, 100


def check(teammate: Teammate) -> None:
    """Checks a teammate, and rewrites their hours in standard form: with no zone, in their own if chat knows it."""
    sessions.check_workspace(teammate.workspace)
    if not teammate.hours.strip():
        raise MurphError(f"A teammate needs working hours, such as '{EXAMPLE}'.")
    platform = runtime.current().platforms.get(teammate.workspace.partition(":")[0])
    zone = platform.time_zone(teammate.workspace, teammate.actor) if isinstance(platform, Personal) else None
    week = parse_week(teammate.hours, zone)
    teammate.hours = str(week)
    teammate.days_off = parse_days(teammate.days_off, timezone.now().astimezone(week.zone).date())
    teammate.subjects, teammate.calendar_names = _phrases(teammate.subjects), _phrases(teammate.calendar_names)
    with as_murph_error():
        teammate.clean_fields()


def save(teammate: Teammate, *, by: str, calendars: Iterable[Calendar] | None = None) -> Teammate:
    check(teammate)
    verb = "changed" if teammate.pk else "added"
    try:
        with write(durable=True):
            teammate.save()
            if calendars is not None:
                teammate.calendars.set(calendars)
            audit.record(by, verb, teammate, hours=teammate.hours, subjects=teammate.subjects)
            handoffs.reconsider(teammate.workspace)
    except IntegrityError as error:
        raise Conflict(f"{teammate.name} is already a teammate.") from error
    return teammate


def remove(teammate: Teammate, *, by: str) -> None:
    """The questions that they hold go on to others."""
    with write(durable=True):
        audit.record(by, "deleted", teammate)
        handoffs.release_all(teammate)
        teammate.delete()


def _phrases(typed: list[str]) -> list[str]:
    phrases = list(dict.fromkeys(" ".join(storable(each).split()) for each in typed if words(each)))
    if len(phrases) > MAX_PHRASES or any(len(each) > PHRASE_CHARACTERS for each in phrases):
        raise MurphError(
            f"A teammate may have {MAX_PHRASES} subjects or names, of {PHRASE_CHARACTERS} characters each."
        )
    return phrases
