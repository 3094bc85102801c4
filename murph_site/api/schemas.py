"""The shapes that the API and the CLI share."""

from datetime import datetime
from typing import Annotated

from ninja import FilterLookup, FilterSchema, Schema

from coverage.models import Schedule, Session
from coverage.sessions import sessions
from integrations.index import status
from integrations.models import SourceStatus
from murph_site.api.fields import Key, Moment


class AuditFilter(FilterSchema):
    by: Key | None = None
    verb: Key | None = None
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
    handover: str
    handover_public: bool

    @staticmethod
    def resolve_channels(scope: Session | Schedule) -> list[str]:
        return sessions.channels_of(scope)

    @staticmethod
    def resolve_profile(scope: Session | Schedule) -> str | None:
        return scope.profile.name if scope.profile else None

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
