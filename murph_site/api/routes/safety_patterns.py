from datetime import datetime
from typing import Annotated

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from murph_site.api.auth import Needs, who
from murph_site.api.fields import Body, Key, inline
from murph_site.models import Scope
from safety.knowledge import precedents
from safety.models import Pattern, Precedent
from safety.patterns import backtest, oracle

router = Router(tags=["safety"], auth=Needs(Scope.MODERATE))
READERS = Needs(Scope.MODERATE, Scope.READ)

Words = Annotated[list[Key], Field(max_length=100)]
PrecedentStatus = Annotated[Precedent.Status, inline(Precedent.Status)]


class NewPattern(Body):
    tokens: Words
    category: Key
    arc_context: Words | Key | None = Field(None, description="One of these words must be in the person's window.")


class PatternOut(Schema):
    id: int
    status: Pattern.Status
    tokens: list[str] = Field(validation_alias="words")
    arc_context: list[str] = Field(validation_alias="context_words")
    category: str
    origin: Pattern.Origin
    created_by: str
    created_at: datetime


class PrecedentOut(Schema):
    id: int
    status: PrecedentStatus
    text: str
    added_by: str
    added_at: datetime


class ExampleOut(Schema):
    id: int
    verdict: str
    text: str


class BackTestOut(Schema):
    messages: int
    hits: int
    judged_clear: int
    shadow_hits: int
    examples: list[ExampleOut]


@router.post("/safety/patterns", response={201: PatternOut}, auth=Needs(Scope.MODERATE, Scope.SAFETY))
def propose_pattern(request: HttpRequest, body: NewPattern) -> Status[Pattern]:
    context = [body.arc_context] if isinstance(body.arc_context, str) else body.arc_context or []
    pattern = oracle.propose(body.tokens, body.category, context, origin=Pattern.Origin.MANUAL, by=who(request))
    return Status(201, pattern)


@router.get("/safety/patterns", response=list[PatternOut], auth=READERS)
@paginate
def list_patterns(request: HttpRequest, status: Pattern.Status | None = None) -> QuerySet[Pattern]:
    return Pattern.objects.filter(status=status) if status else Pattern.objects.all()


@router.get("/safety/patterns/{int:pattern_id}/backtest", response=BackTestOut, auth=READERS)
def back_test_pattern(request: HttpRequest, pattern_id: int) -> backtest.BackTest:
    return backtest.run(oracle.get(pattern_id))


@router.post("/safety/patterns/{int:pattern_id}/approve", response=PatternOut)
def approve_pattern(request: HttpRequest, pattern_id: int) -> Pattern:
    return oracle.approve(pattern_id, by=who(request), full_rights=Scope.ALL in vars(request)["auth"].scopes)


@router.post("/safety/patterns/{int:pattern_id}/reject", response=PatternOut)
def reject_pattern(request: HttpRequest, pattern_id: int) -> Pattern:
    return oracle.reject(pattern_id, by=who(request))


@router.post("/safety/patterns/{int:pattern_id}/deprecate", response=PatternOut)
def deprecate_pattern(request: HttpRequest, pattern_id: int) -> Pattern:
    return oracle.deprecate(pattern_id, by=who(request))


@router.get("/safety/precedents", response=list[PrecedentOut], auth=READERS)
@paginate
def list_precedents(request: HttpRequest, status: PrecedentStatus | None = None) -> QuerySet[Precedent]:
    return Precedent.objects.filter(status=status) if status else Precedent.objects.all()


@router.get("/safety/precedents/{int:precedent_id}/backtest", response=BackTestOut, auth=READERS)
def back_test_precedent(request: HttpRequest, precedent_id: int) -> backtest.BackTest:
    return backtest.run_precedent(precedents.get(precedent_id))


@router.post("/safety/precedents/{int:precedent_id}/approve", response=PrecedentOut)
def approve_precedent(request: HttpRequest, precedent_id: int) -> Precedent:
    return precedents.approve(precedent_id, by=who(request))


@router.delete("/safety/precedents/{int:precedent_id}", response={204: None})
def remove_precedent(request: HttpRequest, precedent_id: int) -> Status[None]:
    precedents.remove([precedents.get(precedent_id)], by=who(request))
    return Status(204, None)
