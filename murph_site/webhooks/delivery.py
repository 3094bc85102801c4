"""Sending an event to its endpoints, and trying again for three days."""

import json
import random
import threading
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from hashlib import sha256
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F, QuerySet
from django.utils import timezone
from standardwebhooks import Webhook
from standardwebhooks.webhooks import EmptyWebhookSecretError

from integrations.audit import audit
from integrations.db import database
from integrations.errors import MurphError, NotFound, ServiceError
from integrations.http import tls
from integrations.jobs import jobs
from integrations.jobs.pending import Pending
from integrations.runtime import runtime
from integrations.text.secrets import mask
from murph_site.models import WebhookDelivery
from murph_site.webhooks import endpoints

if TYPE_CHECKING:
    from httpx2 import Client

State = WebhookDelivery.State

TIMEOUT = 15
MINUTE, HOUR = 60, 3600
WAITS = (5, MINUTE, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR)

# Webhooks share their threads with syncs and outbox events, and endpoints that hang must not take them all.
_slots = threading.BoundedSemaphore(8)


@dataclass(frozen=True)
class WebhookEvent:
    type: str
    # Equal when the outbox repeats itself, and only then.
    identity: object
    at: datetime
    data: dict[str, Any]
    thread_id: int | None = None
    run_id: int | None = None

    @property
    def key(self) -> str:
        return f"msg_{sha256(repr((self.type, self.identity, self.at)).encode()).hexdigest()[:32]}"

    @property
    def body(self) -> str:
        return json.dumps({"type": self.type, "timestamp": self.at, "data": self.data}, cls=DjangoJSONEncoder)


def announce(event: WebhookEvent) -> None:
    fields = {"event": event.type, "body": event.body, "thread_id": event.thread_id, "run_id": event.run_id}
    with database.write():
        for name in endpoints.wanting(event.type, event.data["workspace"]):
            row, _ = WebhookDelivery.objects.get_or_create(endpoint=name, key=event.key, defaults=fields)
            WebhookDelivery.wake(row.pk)


def ping(name: str) -> None:
    event = WebhookEvent("ping", uuid4(), timezone.now(), {})
    _send(name, event.key, event.body)


def retry(deliveries: QuerySet[WebhookDelivery], *, by: str) -> int:
    """Send now whatever of these is not yet delivered."""
    again = {"state": State.PENDING, "due_at": timezone.now(), "tries": 0, "attempts": 0, "fence": F("fence") + 1}
    with database.write():
        if count := deliveries.exclude(state=State.DELIVERED).exclude(error="").update(**again):
            audit.record(by, "retried", "webhooks", count=count)
    return count


def deliver(delivery_id: int) -> None:
    # With no slot free the row stays due, and the sweeper wakes it again.
    if _slots.acquire(timeout=0.5):
        try:
            jobs.work(WebhookDelivery.objects.all, delivery_id, _attempt, _give_up)
        finally:
            _slots.release()


def _attempt(lease: jobs.Lease[WebhookDelivery]) -> None:
    row = lease.job
    try:
        Pending("webhook", partial(_send, row.endpoint, row.key, row.body), 2 * TIMEOUT).result()
    except MurphError as error:
        gone = isinstance(error, NotFound)
        if gone or row.tries >= len(WAITS):
            return _give_up(lease, str(error))
        asked = min(error.wait or 0, WAITS[-1]) if isinstance(error, ServiceError) else 0
        wait = max(WAITS[row.tries] * random.uniform(1, 1.1), asked)
        return lease.postpone(wait, attempts=0, tries=row.tries + 1, error=mask(str(error)))
    return lease.finish(state=State.DELIVERED, tries=row.tries + 1, body="", error="")


def _give_up(lease: jobs.Lease[WebhookDelivery], error: str) -> None:
    lease.finish(state=State.FAILED, tries=lease.job.tries + 1, error=mask(error))


def _send(name: str, key: str, body: str) -> None:
    import httpx2

    url, now = str(endpoints.named(name).url), timezone.now()
    headers = {
        "content-type": "application/json",
        "webhook-id": key,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": signer(name).sign(key, now, body),
    }
    database.release()
    try:
        # Streamed, so that an answer's body is never read, however large.
        with _client().stream("POST", url, content=body, headers=headers) as answer:
            status, retry_after = answer.status_code, answer.headers.get("retry-after", "")
    except httpx2.HTTPError as error:
        raise ServiceError(f"The webhook {name} did not answer ({type(error).__name__}).") from error
    if status == 410:
        raise NotFound(f"The webhook {name} answered 410: it wants no more events. Remove it.")
    if not 200 <= status < 300:
        wait = float(retry_after) if retry_after.isdecimal() else None
        raise ServiceError(f"The webhook {name} answered {status}.", wait=wait)


def signer(name: str) -> Webhook:
    secret = runtime.current().credentials.need(endpoints.secret_name(name), f"The webhook {name}")
    try:
        return Webhook(secret)
    except (ValueError, EmptyWebhookSecretError) as error:
        raise MurphError(f"{endpoints.secret_name(name)} must be whsec_ and then base64.") from error


@cache
def _client() -> "Client":
    import httpx2

    return httpx2.Client(verify=tls(), timeout=TIMEOUT, follow_redirects=False, headers={"user-agent": "Murph"})
