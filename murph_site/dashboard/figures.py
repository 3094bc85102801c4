"""The dashboard's numbers. Each comes from an index or a bounded sample, however many runs are stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from math import ceil
from statistics import median

from django.db.models import Count, Value
from django.utils import timezone

from coverage.models import Outcome, Run
from coverage.runs.results import Result, with_result
from review.models import Decision

DAYS = 14
SAMPLE = 200


@dataclass(frozen=True)
class Day:
    date: date
    counts: dict[str, int]

    @property
    def total(self) -> int:
        return sum(self.counts.values())


@dataclass(frozen=True)
class Chart:
    days: list[Day]

    @property
    def since(self) -> date:
        return self.days[0].date

    @property
    def totals(self) -> dict[str, int]:
        """The number of questions with each result, for those that any question had."""
        totals = {result: sum(day.counts[result] for day in self.days) for result in Result.values}
        return {result: total for result, total in totals.items() if total}

    @property
    def total(self) -> int:
        return sum(self.totals.values())

    @property
    def ticks(self) -> list[int]:
        """Round numbers for the axis, from the top down."""
        half = max(ceil(max(day.total for day in self.days) / 2), 1)
        step: int = 10 ** (len(str(half)) - 1)
        half = ceil(half / step) * step
        return [2 * half, half, 0]


def midnight(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time(), zone)


def results_by_day(zone: tzinfo) -> Chart:
    """A range of the index for each day, which is many times faster than cutting each row's time to its date."""
    today = timezone.now().astimezone(zone).date()
    days = [Day(today - timedelta(days=back), dict.fromkeys(Result.values, 0)) for back in reversed(range(DAYS))]
    first, *rest = (
        with_result(Run.objects.all())
        .filter(
            outcome__in=Outcome.values,
            created_at__gte=midnight(day.date, zone),
            created_at__lt=midnight(day.date + timedelta(days=1), zone),
        )
        .order_by()
        .values_list("result")
        .annotate(day=Value(at), runs=Count("*"))
        for at, day in enumerate(days)
    )
    for result, at, runs in first.union(*rest, all=True):
        days[at].counts[result] = runs
    return Chart(days)


def time_to_send() -> timedelta | None:
    """The median, from a question's arrival to its unreviewed reply."""
    sent = Run.objects.filter(outcome=Outcome.SENT).order_by("-created_at")
    return _median_span(list(sent.values_list("created_at", "ended_at")[:SAMPLE]))


def time_to_approve() -> timedelta | None:
    approvals = Decision.objects.filter(verb__in=[Decision.Verb.APPROVED, Decision.Verb.EDITED]).order_by("-pk")
    return _median_span(list(approvals.values_list("action__run__created_at", "at")[:SAMPLE]))


def _median_span(spans: Sequence[tuple[datetime, datetime | None]]) -> timedelta | None:
    seconds = [(end - start).total_seconds() for start, end in spans if end]
    return timedelta(seconds=median(seconds)) if seconds else None
