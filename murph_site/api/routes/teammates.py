from datetime import datetime
from typing import Annotated, Any, Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import Field, StringConstraints

from coverage.models import Handoff, Teammate
from coverage.sessions.scheduling.vocabulary import MAX_CHARACTERS
from coverage.sessions.web_channel import WORKSPACE
from coverage.teammates import handoffs, roster, week
from murph_site.api.auth import Needs, who
from murph_site.api.fields import Body, Key, inline
from murph_site.api.routes.sessions import calendar_named, readers
from murph_site.api.schemas import TeammateOut
from murph_site.models import Scope

router = Router(tags=["teammates"], auth=Needs(Scope.SESSIONS))

Keys = Annotated[list[Key], Field(max_length=500)]


class TeammateIn(Body):
    workspace: Key
    actor: Key
    hours: Annotated[str, StringConstraints(max_length=MAX_CHARACTERS), Field(examples=[roster.EXAMPLE])]
    subjects: Keys = Field([], description="Phrases. A sensitive topic's name, such as `pay`, names them for it.")
    days_off: Keys = []
    calendars: Keys = Field([], description="Names of calendars of time off or holidays.")
    calendar_names: Keys = Field([], description="How calendars name them. Empty: as the chat does.")
    enabled: bool = True

    def save_to(self, teammate: Teammate, by: str) -> Teammate:
        calendars = [calendar_named(name, *roster.TIME_OFF) for name in self.calendars]
        for name, value in self.model_dump(exclude={"calendars"}).items():
            setattr(teammate, name, value)
        return roster.save(teammate, by=by, calendars=calendars)


class HandoffOut(Schema):
    run: int = Field(validation_alias="run_id")
    state: Handoff.State
    actor: str | None = Field(description="Who has it now.")
    next_start: datetime | None = Field(description="While it waits: when the next teammate starts work.")

    @staticmethod
    def resolve_actor(handoff: Handoff) -> str | None:
        return handoff.teammate.actor if handoff.teammate else None


class Response(Body):
    actor: Key
    answer: Literal["take", "decline"]


class SpanOut(Schema):
    start: datetime
    end: datetime


class RowOut(Schema):
    kind: Annotated[week.CoverKind, inline(week.CoverKind)]
    label: str
    spans: list[SpanOut]


@router.post("/teammates", response={201: TeammateOut})
def add_teammate(request: HttpRequest, body: TeammateIn) -> Status[Teammate]:
    return Status(201, body.save_to(Teammate(), who(request)))


@router.get("/teammates", response=list[TeammateOut], auth=readers)
@paginate
def list_teammates(request: HttpRequest, workspace: Key | None = None) -> QuerySet[Teammate]:
    team = Teammate.objects.all()
    return team.filter(workspace=workspace) if workspace else team


@router.get("/teammates/{int:teammate_id}", response=TeammateOut, auth=readers)
def get_teammate(request: HttpRequest, teammate_id: int) -> Teammate:
    return get_object_or_404(Teammate, pk=teammate_id)


@router.put("/teammates/{int:teammate_id}", response=TeammateOut)
def replace_teammate(request: HttpRequest, teammate_id: int, body: TeammateIn) -> Teammate:
    return body.save_to(get_object_or_404(Teammate, pk=teammate_id), who(request))


@router.delete("/teammates/{int:teammate_id}", response={204: None})
def delete_teammate(request: HttpRequest, teammate_id: int) -> Status[None]:
    roster.remove(get_object_or_404(Teammate, pk=teammate_id), by=who(request))
    return Status(204, None)


@router.get("/week", response=list[RowOut], auth=readers)
def get_week(request: HttpRequest, workspace: Key) -> list[dict[str, Any]]:
    """The next seven days: who is at work or on call, when Murph covers, and the holes."""
    rows = week.rows(workspace, week.coming())
    return [{"kind": row.kind, "label": row.label, "spans": [each._asdict() for each in row.spans]} for row in rows]


@router.get("/handoffs", response=list[HandoffOut], auth=Needs(Scope.MESSAGES, Scope.READ))
@paginate
def list_handoffs(request: HttpRequest, actor: Key | None = None) -> QuerySet[Handoff]:
    """The open handoffs. The `web` channel has no direct messages, so its integrator shows them from here."""
    found = handoffs.open_ones().select_related("teammate")
    return found.filter(teammate__actor=actor) if actor else found


@router.post("/runs/{int:run_id}/handoff", response=HandoffOut, auth=Needs(Scope.MESSAGES))
def answer_handoff(request: HttpRequest, run_id: int, body: Response) -> Handoff:
    """What a teammate's buttons do, for the `web` channel."""
    respond = handoffs.take if body.answer == "take" else handoffs.decline
    return respond(run_id, body.actor, workspace=WORKSPACE)
