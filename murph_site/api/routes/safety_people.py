from datetime import datetime
from typing import Annotated

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.pagination import paginate
from pydantic import StringConstraints

from murph_site.api.auth import Needs, who
from murph_site.api.fields import Body, Key
from murph_site.models import Scope
from safety.escalations import case_messages, pardons, zeus
from safety.models import Escalation, Person, Screened, Strike

router = Router(tags=["safety"], auth=Needs(Scope.MODERATE))
READERS = Needs(Scope.MODERATE, Scope.READ)

Note = Annotated[str, StringConstraints(max_length=2000)]
Chosen = bool | Annotated[list[int], Field(max_length=40)]


class AboutAMessage(Schema):
    id: int
    workspace: str = Field(validation_alias="person.workspace")
    user: str = Field(validation_alias="person.user")
    text: str = Field(validation_alias="screened.text")
    reason: str = Field(validation_alias="screened.reason")


class EscalationOut(AboutAMessage):
    opened_at: datetime
    deadline: datetime
    overdue: bool
    needs_person: bool
    decision: Escalation.Decision | None
    decided_by: str
    decided_at: datetime | None
    note: str
    applied_at: datetime | None

    @staticmethod
    def resolve_decision(escalation: Escalation) -> str | None:
        return escalation.decision or None


class CaseMessageOut(Schema):
    id: int
    at: datetime
    text: str
    verdict: str
    harm_score: float


class StrikeOut(AboutAMessage):
    at: datetime
    by: str
    pardoned_at: datetime | None
    pardoned_by: str
    pardon_reason: str


class PersonOut(Schema):
    id: int
    workspace: str
    user: str
    strikes: int = Field(validation_alias="strike_count")
    banned_at: datetime | None


class EscalationDecision(Body):
    decision: Escalation.Decision
    note: Note = ""
    strike: Chosen = Field(
        False, description="The messages that earn a strike. `true` is the one that opened the case."
    )
    remember: Chosen = Field(False, description="The messages to propose as precedents, as for `strike`.")


class Reason(Body):
    reason: Note


def _about(workspace: str | None, user: str | None, prefix: str = "person__") -> dict[str, str]:
    return {f"{prefix}{name}": value for name, value in {"workspace": workspace, "user": user}.items() if value}


@router.get("/safety/escalations", response=list[EscalationOut], auth=READERS)
@paginate
def list_escalations(
    request: HttpRequest, decided: bool | None = None, workspace: Key | None = None, user: Key | None = None
) -> QuerySet[Escalation]:
    found = Escalation.objects.filter(**_about(workspace, user)).select_related("person", "screened").order_by("-id")
    return found if decided is None else found.filter(decided_at__isnull=not decided)


@router.get("/safety/escalations/{int:escalation_id}", response=EscalationOut, auth=READERS)
def get_escalation(request: HttpRequest, escalation_id: int) -> Escalation:
    return zeus.get(escalation_id)


@router.get("/safety/escalations/{int:escalation_id}/messages", response=list[CaseMessageOut], auth=READERS)
@paginate
def list_case_messages(request: HttpRequest, escalation_id: int) -> list[Screened]:
    return case_messages.of(zeus.get(escalation_id))


@router.post("/safety/escalations/{int:escalation_id}/decide", response=EscalationOut)
def decide_escalation(request: HttpRequest, escalation_id: int, body: EscalationDecision) -> Escalation:
    def ids(chosen: Chosen) -> list[int]:
        return [zeus.get(escalation_id).screened_id] if chosen is True else chosen or []

    verdict = zeus.Review(body.decision, body.note, ids(body.strike), ids(body.remember))
    return zeus.review(escalation_id, verdict, by=who(request))


@router.get("/safety/strikes", response=list[StrikeOut], auth=READERS)
@paginate
def list_strikes(request: HttpRequest, workspace: Key | None = None, user: Key | None = None) -> QuerySet[Strike]:
    return Strike.objects.filter(**_about(workspace, user)).select_related("person", "screened")


@router.post("/safety/strikes/{int:strike_id}/pardon", response=StrikeOut)
def pardon_strike(request: HttpRequest, strike_id: int, body: Reason) -> Strike:
    return pardons.pardon(strike_id, body.reason, by=who(request))


@router.get("/safety/people", response=list[PersonOut], auth=READERS)
@paginate
def list_people(
    request: HttpRequest, banned: bool | None = None, workspace: Key | None = None, user: Key | None = None
) -> QuerySet[Person]:
    found = Person.objects.filter(**_about(workspace, user, "")).prefetch_related("strikes").order_by("-id")
    return found if banned is None else found.filter(banned_at__isnull=not banned)


@router.post("/safety/people/{int:person_id}/unban", response=PersonOut)
def unban_person(request: HttpRequest, person_id: int, body: Reason) -> Person:
    return pardons.unban(person_id, body.reason, by=who(request))
