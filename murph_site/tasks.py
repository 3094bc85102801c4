from celery import shared_task

from integrations.jobs.periodic import every
from murph_site.monitoring import heartbeat
from murph_site.privacy import retention
from murph_site.webhooks import delivery


@every(seconds=heartbeat.SECONDS)
def beat() -> None:
    heartbeat.beat()


@every(seconds=600)
def enforce_retention() -> None:
    retention.enforce()


@shared_task
def deliver_webhook(delivery_id: int) -> None:
    delivery.deliver(delivery_id)
