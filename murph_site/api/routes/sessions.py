from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from ninja import Router, Status
from ninja.pagination import paginate
from pydantic import Field

from coverage.calendars import feeds
from coverage.models import Calendar, Mode, Session
from coverage.policy import profiles
from coverage.sessions import reviewers, sessions
from integrations.errors import MurphError, NotFound
from murph_site.api.auth import Needs, who
from murph_site.api.fields import Body, Key, Moment, Text
from murph_site.api.schemas import SessionOut
from murph_site.models import Scope

router = Router(tags=["sessions"], auth=Needs(Scope.SESSIONS))
readers = Needs(Scope.SESSIONS, Scope.READ)


def calendar_named(name: str, *kinds: Calendar.Kind) -> Calendar:
    """The calendar that a request's body names. A wrong name there is bad input, and no missing page."""
    try:
        return feeds.named(name, *kinds)
    except NotFound as error:
        raise MurphError(str(error)) from error


class ScopeIn(Body):
    workspace: Key
    channels: list[Key] = []
    profile: Key | None = None
    mode: Mode | None = None
    away: Key | None = None
    away_actor: Key | None = None
    urgent_contact: Key | None = None
    rota: Key | None = Field(None, description="The name of an on-call calendar.")
    reviewers: list[Key] | None = Field(None, max_length=100, description="Usernames.")
    answers_for_away: bool = Field(False, description="A mention of `away_actor` starts a run.")
    unanswered_minutes: int | None = Field(None, ge=1, le=1440, description="Then a plain question starts a run.")
    handover: Text = ""
    handover_public: bool = False

    def fields(self) -> dict[str, Any]:
        """The fields as the model holds them."""
        try:
            profile = profiles.named(self.profile) if self.profile else None
        except NotFound as error:
            raise MurphError(str(error)) from error
        rota = calendar_named(self.rota, Calendar.Kind.ON_CALL) if self.rota else None
        given = {name: "" if value is None else value for name, value in self if name != "reviewers"}
        return given | {"profile": profile, "rota": rota, "unanswered_minutes": self.unanswered_minutes}


class NewSession(ScopeIn):
    starts_at: Moment = Field(default_factory=lambda: timezone.now())
    ends_at: Moment


class Contacts(Body):
    urgent_contact: Key | None = None
    rota: Key | None = None
    reviewers: list[Key] | None = Field(None, max_length=100)


class Handover(Body):
    text: Text
    public: bool = False


@router.post("/sessions", response={201: SessionOut})
def start_session(request: HttpRequest, body: NewSession) -> Status[Session]:
    return Status(
        201, sessions.start(Session(**body.fields()), by=who(request), reviewers=reviewers.named(body.reviewers or []))
    )


@router.get("/sessions", response=list[SessionOut], auth=readers)
@paginate
def list_sessions(request: HttpRequest, workspace: Key | None = None, open: bool = False) -> QuerySet[Session]:
    """List sessions. `open` keeps to those that are active or upcoming."""
    found = Session.objects.unended() if open else Session.objects.all()
    return (found.filter(workspace=workspace) if workspace else found).select_related("profile")


@router.get("/sessions/{int:session_id}", response=SessionOut, auth=readers)
def get_session(request: HttpRequest, session_id: int) -> Session:
    return get_object_or_404(Session, pk=session_id)


@router.put("/sessions/{int:session_id}/handover", response=SessionOut)
def set_handover(request: HttpRequest, session_id: int, body: Handover) -> Session:
    session = get_object_or_404(Session, pk=session_id)
    sessions.set_handover(session, body.text, by=who(request), public=body.public)
    return session


@router.patch("/sessions/{int:session_id}/contacts", response=SessionOut)
def set_contacts(request: HttpRequest, session_id: int, body: Contacts) -> Session:
    """A field that is left out stays as it is, and null empties it."""
    session, given = get_object_or_404(Session, pk=session_id), body.model_fields_set
    if "urgent_contact" in given:
        session.urgent_contact = body.urgent_contact or ""
    if "rota" in given:
        session.rota = calendar_named(body.rota, Calendar.Kind.ON_CALL) if body.rota else None
    chosen = reviewers.named(body.reviewers or []) if "reviewers" in given else None
    sessions.set_contacts(session, by=who(request), reviewers=chosen)
    return session


@router.post("/sessions/{int:session_id}/stop", response=SessionOut)
def stop_session(request: HttpRequest, session_id: int) -> Session:
    session = get_object_or_404(Session, pk=session_id)
    sessions.stop(session, by=who(request))
    return session
