"""Events for the apps above. Each commits with the change that it reports, and arrives at least once.

An app subscribes in its `subscribers` module.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.utils.module_loading import autodiscover_modules

from integrations.db.database import write
from integrations.jobs import jobs, live
from integrations.models import OutboxEvent

Payload = dict[str, Any]
Handler = Callable[[Payload], None]


@dataclass(frozen=True)
class _Subscriber:
    handle: Handler
    wants: Callable[[Payload], bool]


_subscribers: dict[str, dict[str, _Subscriber]] = defaultdict(dict)


def subscribe(topic: str, *, when: Callable[[Payload], bool] = lambda _: True) -> Callable[[Handler], Handler]:
    """`when` runs in the publisher's transaction, and spares a row and a task for an event that is not wanted."""

    def register(handle: Handler) -> Handler:
        _subscribers[topic][f"{handle.__module__}.{handle.__name__}"] = _Subscriber(handle, when)
        return handle

    return register


@cache
def load_subscribers() -> None:
    """They import most of Murph, so a command that publishes nothing goes without."""
    autodiscover_modules("subscribers")


def publish(topic: str, **payload: Any) -> None:
    load_subscribers()
    live.announce()
    for name, subscriber in _subscribers[topic].items():
        if subscriber.wants(payload):
            OutboxEvent.wake(OutboxEvent.objects.create(topic=topic, subscriber=name, payload=payload).pk)


def handle(lease: jobs.Lease[OutboxEvent]) -> None:
    load_subscribers()
    event = lease.job
    _subscribers[event.topic][event.subscriber].handle(event.payload)
    with write():
        OutboxEvent.objects.filter(pk=event.pk).delete()
