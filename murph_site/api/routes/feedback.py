from datetime import datetime

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from coverage.chat import feedback
from coverage.models import Feedback, Run
from coverage.sessions.web_channel import WORKSPACE
from murph_site.api.auth import Needs
from murph_site.api.fields import Body, Key
from murph_site.models import Scope

router = Router(tags=["feedback"], auth=Needs(Scope.MESSAGES))


class NewFeedback(Body):
    actor: Key
    kind: Feedback.Kind


class FeedbackOut(Schema):
    actor: str
    kind: str
    at: datetime
    follow_up: int | None = Field(validation_alias="follow_up_id", description="The run that waits for a person.")


@router.post("/runs/{int:run_id}/feedback", response=FeedbackOut)
def give_feedback(request: HttpRequest, run_id: int, body: NewFeedback) -> Feedback:
    """Record what a reader thought of a reply in the `web` channel."""
    return feedback.give(run_id, body.actor, body.kind, workspace=WORKSPACE)


@router.get("/runs/{int:run_id}/feedback", response=list[FeedbackOut], auth=Needs(Scope.READ))
@paginate
def list_feedback(request: HttpRequest, run_id: int) -> QuerySet[Feedback]:
    return get_object_or_404(Run, pk=run_id).feedback.all()
