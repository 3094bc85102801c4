from datetime import datetime

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import AwareDatetime

from coverage import sessions
from coverage.models import Mode, Session
from coverage.policy import profiles
from integrations.errors import MurphError, NotFound
from murph_site.api.auth import Needs, who
from murph_site.api.fields import Body, Key
from murph_site.models import Scope

router = Router(tags=["sessions"], auth=Needs(Scope.SESSIONS))


class NewSession(Body):
    workspace: Key
    ends_at: AwareDatetime
    channels: list[Key] = []
    profile: Key | None = None
    mode: Mode | None = None
    away: Key | None = None


class SessionOut(Schema):
    id: int
    workspace: str
    status: str
    channels: list[str]
    profile: str | None
    mode: str | None
    away: str
    starts_at: datetime
    ends_at: datetime

    @staticmethod
    def resolve_channels(session: Session) -> list[str]:
        return sessions.channels_of(session)

    @staticmethod
    def resolve_profile(session: Session) -> str | None:
        return session.profile.name if session.profile else None

    @staticmethod
    def resolve_mode(session: Session) -> str | None:
        return session.mode or None


@router.post("/sessions", response={201: SessionOut})
def start_session(request: HttpRequest, body: NewSession) -> Status[Session]:
    try:
        profile = profiles.named(body.profile) if body.profile else None
    except NotFound as error:
        raise MurphError(str(error)) from error
    session = Session(**body.model_dump(exclude={"profile"}, exclude_none=True), profile=profile)
    return Status(201, sessions.start(session, by=who(request)))


@router.get("/sessions", response=list[SessionOut], auth=Needs(Scope.SESSIONS, Scope.READ))
@paginate
def list_sessions(request: HttpRequest) -> QuerySet[Session]:
    return Session.objects.select_related("profile")


@router.post("/sessions/{int:session_id}/stop", response=SessionOut)
def stop_session(request: HttpRequest, session_id: int) -> Session:
    session = get_object_or_404(Session, pk=session_id)
    sessions.stop(session, by=who(request))
    return session
