"""How Murph is doing now. `murph status`, `doctor` and the metrics all read this."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Min
from django.utils import timezone

from integrations.jobs import jobs
from review.queue import decisions


@dataclass(frozen=True)
class Backlog:
    size: int
    oldest_seconds: float


def due_work() -> dict[str, Backlog]:
    """The jobs that are due and that no worker has claimed, by kind."""
    due = {kind.__name__: jobs.claimable(kind, timezone.now()) for kind in jobs.kinds()}
    return {name: _backlog(**rows.aggregate(size=Count("pk"), oldest=Min("due_at"))) for name, rows in due.items()}


def reviews() -> Backlog:
    return _backlog(**decisions.waiting().aggregate(size=Count("pk"), oldest=Min("created_at")))


def _backlog(size: int, oldest: datetime | None) -> Backlog:
    return Backlog(size, (timezone.now() - oldest).total_seconds() if oldest else 0)
