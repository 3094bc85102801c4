from typing import Annotated

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, FilterLookup, FilterSchema, Query, Router, Schema
from ninja.pagination import paginate

from coverage.models import Action, Run
from murph_site.api.auth import Needs, who
from murph_site.api.fields import Body, Id, Key, Text
from murph_site.models import Scope
from review.models import Decision
from review.queue import answering, decisions, desk, freshness
from review.replies import unanswered

router = Router(tags=["reviews"], auth=Needs(Scope.REVIEW))


class ReviewFilter(FilterSchema):
    run: Id | None = None
    session: Annotated[Id | None, FilterLookup("run__session")] = None
    workspace: Annotated[Key | None, FilterLookup("run__thread__channel__workspace")] = None
    channel: Annotated[Key | None, FilterLookup("run__thread__channel__key")] = None


class ReviewOut(Schema):
    id: int
    run: int = Field(validation_alias="run_id")
    question: str = Field(validation_alias="run.message.text")
    text: str
    reason: str
    version: int
    stale: str = Field(description="Why the draft may no longer fit. Empty while it does.")

    @staticmethod
    def resolve_stale(action: Action) -> str:
        return freshness.staleness(action)


class Rejection(Body):
    version: int
    take_over: bool = Field(False, description="Decide it even though a reviewer has it open at the desk.")


class Approval(Rejection):
    text: Text | None = None
    remember: bool = Field(False, description="Save the reply as a source, for the next asker.")


class DecisionOut(Schema):
    id: int = Field(validation_alias="action_id")
    verb: str


@router.get("/reviews", response=list[ReviewOut], auth=Needs(Scope.REVIEW, Scope.READ))
@paginate
def list_reviews(request: HttpRequest, filters: Query[ReviewFilter]) -> QuerySet[Action]:
    return filters.filter(decisions.waiting())


@router.post("/reviews/{int:review_id}/approve", response=DecisionOut)
def approve(request: HttpRequest, review_id: int, body: Approval) -> Decision:
    return decisions.approve(
        review_id,
        by=_reviewer(request, review_id, body),
        seen_version=body.version,
        text=body.text,
        remember=body.remember,
    )


@router.post("/reviews/{int:review_id}/reject", response=DecisionOut)
def reject(request: HttpRequest, review_id: int, body: Rejection) -> Decision:
    return decisions.reject(review_id, by=_reviewer(request, review_id, body), seen_version=body.version)


@router.post("/reviews/{int:review_id}/retire", response=DecisionOut)
def retire(request: HttpRequest, review_id: int, body: Rejection) -> Decision:
    return decisions.retire(review_id, by=_reviewer(request, review_id, body), seen_version=body.version)


def _reviewer(request: HttpRequest, review_id: int, body: Rejection) -> str:
    if body.take_over:
        desk.take_over(review_id, by=who(request))
    return who(request)


class UnansweredOut(Schema):
    run: int = Field(validation_alias="pk")
    question: str = Field(validation_alias="message.text")
    reason: str
    version: int = Field(validation_alias="thread.revision")


class AnswerIn(Body):
    text: Text
    version: int | None = Field(None, description="With it, the answer is refused if the thread has changed since.")
    remember: bool = Field(False, description="Save it as a source, and tell those who asked the same.")


@router.get("/unanswered", response=list[UnansweredOut], auth=Needs(Scope.REVIEW, Scope.READ))
@paginate
def list_unanswered(request: HttpRequest) -> QuerySet[Run]:
    """Questions with no reply and no draft, newest first."""
    return unanswered.answerable()


@router.post("/runs/{int:run_id}/answer", response=DecisionOut)
def answer(request: HttpRequest, run_id: int, body: AnswerIn) -> Decision:
    return answering.answer(run_id, body.text, by=who(request), seen_version=body.version, remember=body.remember)
