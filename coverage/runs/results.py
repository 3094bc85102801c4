"""What finally became of a question. A run's outcome is only what the loop decided, before any review."""

from typing import TYPE_CHECKING, TypedDict

from django.db.models import Case, CharField, F, OuterRef, Q, QuerySet, Subquery, TextChoices, Value, When
from django.db.models.lookups import Exact, IsNull

from coverage.models import Action, Outcome, Post, Run

if TYPE_CHECKING:
    from django_stubs_ext import WithAnnotations

    class _HasResult(TypedDict):
        result: str

    RunWithResult = WithAnnotations[Run, _HasResult]


class Result(TextChoices):
    WORKING = "working"
    # Approved, and not yet in the channel.
    SENDING = "sending"
    SENT = "sent"
    QUEUED = "queued"
    REJECTED = "rejected"
    RETIRED = "retired"
    RETRACTED = "retracted"
    ABSTAINED = "abstained"
    BLOCKED = "blocked"
    FAILED = "failed"


_ONLY_AMONG = {
    Result.WORKING: Q(outcome=""),
    Result.SENDING: Q(action__state=Action.State.RELEASED),
    Result.SENT: Q(),
    Result.QUEUED: Q(action__state=Action.State.QUEUED),
    Result.REJECTED: Q(action__state=Action.State.REJECTED),
    Result.RETIRED: Q(action__state=Action.State.RETIRED),
    Result.RETRACTED: Q(action__state=Action.State.RETIRED),
    Result.ABSTAINED: Q(outcome=Outcome.ABSTAINED),
    Result.BLOCKED: Q(outcome=Outcome.BLOCKED),
    Result.FAILED: Q(outcome=Outcome.FAILED),
}
# Those that a run can rest in.
LASTING = [each.value for each in Result if each not in (Result.WORKING, Result.SENDING)]


def having_result(runs: QuerySet[Run], result: Result) -> "QuerySet[RunWithResult]":
    """Narrows by an index first, since working out the result of every run is slow."""
    return with_result(runs.filter(_ONLY_AMONG[result])).filter(result=result)


def with_result(runs: QuerySet[Run]) -> "QuerySet[RunWithResult]":
    """The runs, each with its `result`, which can also be filtered and counted by."""
    last_change = Post.objects.filter(amends__action=OuterRef("action")).order_by("-pk").values("state")[:1]
    # A reply that is being retracted stands until the platform has deleted it.
    dropped = Case(
        When(Exact(Subquery(last_change), Post.State.SENT), then=Value(Result.RETRACTED)),
        When(IsNull(Subquery(last_change), False), then=Value(Result.SENT)),
        When(outcome__in=[Outcome.ABSTAINED, Outcome.BLOCKED], then=F("outcome")),
        default=Value(Result.RETIRED),
        output_field=CharField(),
    )
    result = Case(
        When(outcome="", then=Value(Result.WORKING)),
        When(action__state=Action.State.SENT, then=Value(Result.SENT)),
        When(action__state=Action.State.RELEASED, then=Value(Result.SENDING)),
        When(action__state=Action.State.REJECTED, then=Value(Result.REJECTED)),
        When(action__state=Action.State.RETIRED, then=dropped),
        When(~Q(outcome=Outcome.FAILED), action__state=Action.State.QUEUED, then=Value(Result.QUEUED)),
        default=F("outcome"),
        output_field=CharField(),
    )
    return runs.annotate(result=result)
