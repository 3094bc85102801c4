"""How each channel and source is doing, from what they last recorded. Nothing here calls one."""

from dataclasses import dataclass
from datetime import datetime

from django.template.defaultfilters import pluralize

from coverage.models import Connection
from integrations.channels.checkup import PLATFORMS
from integrations.index.status import describe, unread_documents
from integrations.models import SourceStatus
from integrations.runtime import runtime


@dataclass(frozen=True)
class PartHealth:
    name: str
    # good, warn or bad
    tone: str
    state: str
    at: datetime | None = None


def channels() -> list[PartHealth]:
    recorded = list(Connection.objects.order_by("name"))
    known = {each.name.partition("/")[0] for each in recorded}
    others = [name for name in runtime.current().platforms if name not in known]
    return [*map(_channel, recorded), *map(_never_connected, others)]


def sources() -> list[PartHealth]:
    statuses = SourceStatus.objects.in_bulk(field_name="name")
    return [_source(name, statuses.get(name)) for name in runtime.current().config.sources]


def _channel(connection: Connection) -> PartHealth:
    name = " \u00b7 ".join([connection.name.partition("/")[0].capitalize(), *connection.workspaces.values()])
    if not connection.healthy:
        return PartHealth(name, "bad", connection.error or "Not connected")
    return PartHealth(name, "good", "Last event" if connection.last_event_at else "Connected", connection.last_event_at)


def _never_connected(name: str) -> PartHealth:
    """The built-in channel has no connection, and a plugin need not report one."""
    return PartHealth(name.capitalize(), *(("warn", "Not connected yet") if name in PLATFORMS else ("good", "Ready")))


def _source(name: str, status: SourceStatus | None) -> PartHealth:
    if status and (health := describe(status)).tone == "bad":
        return PartHealth(name, "bad", health.detail)
    if status and not (status.synced_at or status.due_at):
        return PartHealth(name, "good", "Read when asked")
    if not (status and status.synced_at):
        return PartHealth(name, "warn", "Not indexed yet")
    unreadable = f", {len(problems)} unreadable" if (problems := unread_documents(status)) else ""
    documents = f"{status.documents:,} document{pluralize(status.documents)}{unreadable}, synced"
    return PartHealth(name, "warn" if unreadable or not status.documents else "good", documents, status.synced_at)
