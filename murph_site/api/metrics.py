"""Prometheus metrics. They are read from the database at each scrape, so any web process reports for all."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import timedelta

import numpy as np
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from ninja.errors import HttpError
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from coverage.models import Outcome, Run, Session
from coverage.sessions import sessions
from integrations.models import FailedJob, SourceStatus, Spend
from murph_site.api.auth import Needs
from murph_site.models import Scope, WebhookDelivery
from murph_site.monitoring import heartbeat, status

QUANTILES = (0.5, 0.95, 0.99)


def view(request: HttpRequest) -> HttpResponse:
    try:
        if not Needs(Scope.METRICS, Scope.READ)(request):
            raise HttpError(401, "Send a token with the scope metrics, as Authorization: Bearer TOKEN.")
    except HttpError as error:
        return JsonResponse({"detail": str(error)}, status=error.status_code, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(_Collector()), content_type=CONTENT_TYPE_LATEST)


class _Collector:
    def collect(self) -> Iterator[Metric]:
        for part in (_runs, _queues, _sources, _spend):
            yield from part()


def _runs() -> Iterator[Metric]:
    recent = Run.objects.filter(created_at__gte=timezone.now() - timedelta(hours=1)).exclude(outcome="")
    runs = list(recent.order_by().values_list("outcome", "created_at", "ended_at"))
    counts = Counter(outcome for outcome, _, _ in runs)
    yield _gauges(
        "runs_last_hour", "Runs of the last hour.", "outcome", {name: counts[name] for name in Outcome.values}
    )
    seconds = [(ended - began).total_seconds() for _, began, ended in runs if ended]
    spread = {str(share): float(np.quantile(seconds, share)) for share in QUANTILES if seconds}
    yield _gauges("run_duration_seconds", "From intake to outcome, over the last hour.", "quantile", spread)
    yield _gauge("sessions_active", "Sessions that are open now.", Session.objects.active().count())
    yield _gauge("paused", "1 while everything is paused.", sessions.is_paused())


def _queues() -> Iterator[Metric]:
    reviews, due = status.reviews(), status.due_work()
    yield _gauge("reviews_waiting", "Drafts that wait for a person.", reviews.size)
    yield _gauge("review_oldest_seconds", "How long the oldest draft has waited.", reviews.oldest_seconds)
    yield _gauges("jobs_due", "Due jobs that no worker holds.", "kind", {kind: due[kind].size for kind in due})
    yield _gauge("job_oldest_seconds", "How overdue the oldest is.", max(each.oldest_seconds for each in due.values()))
    yield _gauge("worker_up", "1 if a worker ran a scheduled task lately.", heartbeat.is_recent())
    yield _gauge("jobs_failed", "Jobs that ran out of tries, and wait for a retry.", FailedJob.objects.count())
    failed = WebhookDelivery.objects.filter(state=WebhookDelivery.State.FAILED).count()
    yield _gauge("webhooks_failed", "Webhooks whose retries ran out.", failed)


def _sources() -> Iterator[Metric]:
    sources = list(SourceStatus.objects.all())
    synced = {each.name: each.synced_at.timestamp() if each.synced_at else 0 for each in sources}
    yield _gauges("source_documents", "Indexed documents.", "source", {each.name: each.documents for each in sources})
    yield _gauges("source_synced_timestamp_seconds", "When the last good sync ended.", "source", synced)


def _spend() -> Iterator[Metric]:
    tokens = CounterMetricFamily("murph_model_tokens", "Tokens used.", labels=["purpose", "direction"])
    dollars = CounterMetricFamily("murph_model_cost_dollars", "Spend, where prices are known.", labels=["purpose"])
    totals = Spend.objects.values_list("purpose").annotate(Sum("input_tokens"), Sum("output_tokens"), Sum("cost"))
    for purpose, read, written, cost in totals.order_by():
        tokens.add_metric([purpose, "input"], read)
        tokens.add_metric([purpose, "output"], written)
        dollars.add_metric([purpose], cost or 0)
    yield from (tokens, dollars)


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"murph_{name}", meaning, value)


def _gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"murph_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
