from celery import shared_task

from integrations.channels import listing
from integrations.index import sync
from integrations.jobs import failures, jobs, outbox
from integrations.jobs.periodic import every
from integrations.models import OutboxEvent
from integrations.runtime import runtime


@shared_task
def dispatch_event(event_id: int) -> None:
    jobs.work(OutboxEvent.objects.all, event_id, outbox.handle, failures.give_up)


@every(seconds=2)
def follow_sources() -> None:
    sync.follow_config()


@shared_task
def sync_source(status_id: int) -> None:
    sync.sync_when_due(status_id)


@shared_task
def list_workspace(listing_id: int) -> None:
    listing.work(listing_id, runtime.current().platform)
