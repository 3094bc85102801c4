from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router
from ninja.pagination import paginate
from pydantic import BaseModel, ConfigDict, Field, field_validator

from coverage.models import Outcome, Run, WayIn
from coverage.runs.results import Result, with_result
from murph_site.api.activity import RunFilter
from murph_site.api.auth import Needs
from murph_site.models import Scope

router = Router(tags=["runs"], auth=Needs(Scope.READ))


class Row(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class DocumentOut(Row):
    source: str
    document: str


class CitationOut(DocumentOut):
    title: str
    claim: str
    quote: str
    url: str | None


class SuggestionOut(DocumentOut):
    title: str
    url: str | None


class ActionOut(Row):
    kind: str
    text: str
    citations: list[CitationOut]
    state: str
    reason: str


class EventOut(Row):
    kind: str
    at: datetime
    details: dict[str, Any]


class RunOut(Row):
    id: int
    session_id: int
    created_at: datetime
    outcome: Outcome | None = Field(description="What the loop decided. A later review does not change it.")
    result: Result = Field(description="What finally happened, after any review or retraction.")
    gate: str
    reason: str
    verdict: str | None
    way_in: WayIn
    retrieved: list[DocumentOut]
    suggested: list[SuggestionOut] = Field(description="The sections that the note to the asker links.")
    handed_to: str | None = Field(description="The teammate who has the question now.")
    action: ActionOut | None = None
    events: list[EventOut]
    input_tokens: int
    output_tokens: int
    cost: float

    @field_validator("outcome", "verdict", mode="before")
    @classmethod
    def _null_until_known(cls, value: str) -> str | None:
        return value or None

    @field_validator("events", mode="before")
    @classmethod
    def _listed(cls, events: Any) -> Any:
        return events if isinstance(events, list) else list(events.all())


def _runs() -> QuerySet[Run]:
    return (
        with_result(Run.objects.select_related("action")).prefetch_related("events", "handoffs__teammate").defer("case")
    )


@router.get("/runs", response=list[RunOut])
@paginate
def list_runs(request: HttpRequest, filters: Query[RunFilter]) -> QuerySet[Run]:
    return filters.filter(_runs())


@router.get("/runs/{int:run_id}", response=RunOut)
def get_run(request: HttpRequest, run_id: int) -> Run:
    return get_object_or_404(_runs(), pk=run_id)
