"""The shapes that the API and the CLI share."""

from datetime import datetime
from typing import Annotated

from django.utils import timezone
from ninja import FilterLookup, FilterSchema, Schema

from coverage.models import Calendar, Schedule, Session, Teammate
from coverage.sessions import sessions
from coverage.teammates import hours
from integrations.index import status
from integrations.models import SourceStatus
from murph_site.api.fields import Key, Moment


class AuditFilter(FilterSchema):
    by: Key | None = None
    verb: Key | None = None
    person: Key | None = None
    since: Annotated[Moment | None, FilterLookup("at__gte")] = None
    until: Annotated[Moment | None, FilterLookup("at__lt")] = None


class ScopeOut(Schema):
    id: int
    workspace: str
    channels: list[str]
    profile: str | None
    mode: str | None
    away: str
    away_actor: str
    urgent_contact: str
    rota: str | None
    reviewers: list[str]
    answers_for_away: bool
    unanswered_minutes: int | None
    handover: str
    handover_public: bool

    @staticmethod
    def resolve_channels(scope: Session | Schedule) -> list[str]:
        return sessions.channels_of(scope)

    @staticmethod
    def resolve_profile(scope: Session | Schedule) -> str | None:
        return scope.profile.name if scope.profile else None

    @staticmethod
    def resolve_rota(scope: Session | Schedule) -> str | None:
        return scope.rota.name if scope.rota else None

    @staticmethod
    def resolve_reviewers(scope: Session | Schedule) -> list[str]:
        return [user.get_username() for user in scope.reviewers.all()]

    @staticmethod
    def resolve_mode(scope: Session | Schedule) -> str | None:
        return scope.mode or None


class SessionOut(ScopeOut):
    status: str
    starts_at: datetime
    ends_at: datetime
    schedule: int | None

    @staticmethod
    def resolve_schedule(session: Session) -> int | None:
        return session.schedule_id


class TeammateOut(Schema):
    id: int
    workspace: str
    actor: str
    name: str
    hours: str
    subjects: list[str]
    days_off: list[str]
    calendars: list[str]
    calendar_names: list[str]
    enabled: bool
    at_work: bool

    @staticmethod
    def resolve_calendars(teammate: Teammate) -> list[str]:
        return list(teammate.calendars.values_list("name", flat=True))

    @staticmethod
    def resolve_at_work(teammate: Teammate) -> bool:
        return (shift := hours.next_shift(teammate)) is not None and shift.start <= timezone.now()


class CalendarOut(Schema):
    name: str
    kind: str
    status: str
    events: int
    read_at: datetime | None
    error: str

    @staticmethod
    def resolve_events(calendar: Calendar) -> int:
        return len(calendar.events)


class SourceOut(Schema):
    name: str
    kind: str
    state: str
    detail: str
    documents: int
    synced_at: datetime | None
    unreadable: list[str]

    @staticmethod
    def resolve_kind(source: SourceStatus) -> str:
        return str(source.options.get("kind", ""))

    @staticmethod
    def resolve_state(source: SourceStatus) -> str:
        return status.describe(source).label.lower()

    @staticmethod
    def resolve_detail(source: SourceStatus) -> str:
        return status.describe(source).detail
