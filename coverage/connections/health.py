"""The health of each connection to a chat platform, and the times when there was none."""

import time
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from coverage.chat import alerts
from coverage.models import BlindPeriod, Connection, Session
from coverage.models.connections import SILENCE
from integrations.channels.base import HEARTBEAT_SECONDS, Heartbeat, Listening, ManyConnections
from integrations.db.database import write
from integrations.runtime import runtime
from integrations.text.secrets import mask

NOT_RUNNING = "Murph was not running, or not connected."
SILENT = "Messages were written, but their events did not arrive."
PATIENCE = timedelta(minutes=5)
REMINDER = timedelta(hours=12)

_heard: dict[str, float] = {}


def configured() -> dict[str, Listening]:
    found: dict[str, Listening] = {}
    for name, platform in runtime.current().platforms.items():
        if isinstance(platform, ManyConnections):
            found |= platform.connections()
        elif isinstance(platform, Listening):
            found[name] = platform
    return found


def serving(workspace: str) -> Connection | None:
    """The connection that serves a workspace. A plugin that sends no heartbeats is known only by its name."""
    named = Q(name=workspace.partition(":")[0], seen_at=None)
    return Connection.objects.filter(Q(workspaces__has_key=workspace) | named).first()


def beat(heartbeat: Heartbeat) -> bool:
    """Record a heartbeat, and any blind period that it ends. Returns whether events may have been missed."""
    now = timezone.now()
    with write():
        row, _ = Connection.objects.select_for_update().get_or_create(name=heartbeat.connection)
        # Another process may have hung up, or joined, while this one listened.
        gap = row.seen_at and (now - row.seen_at > SILENCE or (heartbeat.fresh and not row.connected))
        if gap and row.seen_at:
            for workspace in heartbeat.workspaces:
                record_blindness(workspace, row.seen_at, row.error or NOT_RUNNING)
        if gap or heartbeat.fresh:
            row.connected_at = now
        # Only an event shows that a silent connection works again.
        row.error = SILENT if row.error == SILENT else ""
        row.workspaces, row.connected, row.seen_at = dict(heartbeat.workspaces), True, now
        row.save()
    return bool(gap) or heartbeat.fresh


def record_blindness(workspace: str, since: datetime, cause: str) -> BlindPeriod | None:
    sessions = Session.objects.filter(workspace=workspace, starts_at__lt=timezone.now(), ends_at__gt=since)
    if not sessions.exclude(stopped_at__lt=since).exists():
        return None
    return BlindPeriod.objects.get_or_create(workspace=workspace, started_at=since, defaults={"cause": cause})[0]


def hear(workspace: str) -> None:
    """Note that an event came. It is written as often as a heartbeat, so that it costs a message nothing."""
    if time.monotonic() < _heard.get(workspace, 0):
        return
    _heard[workspace] = time.monotonic() + HEARTBEAT_SECONDS
    if row := serving(workspace):
        with write():
            Connection.objects.filter(pk=row.pk).update(last_event_at=timezone.now(), error="")


def hang_up(name: str) -> None:
    with write():
        Connection.objects.filter(name=name, connected=True).update(connected=False, seen_at=timezone.now())


def fail(name: str, error: str, *, for_good: bool) -> None:
    fields = {"connected": False, "error": mask(error), "error_at": timezone.now()}
    with write():
        Connection.objects.update_or_create(name=name, defaults=fields)
        if for_good:
            _tell(name, error)


def found_silent(workspace: str) -> None:
    row = serving(workspace)
    with write():
        if row:
            Connection.objects.filter(pk=row.pk).update(error=SILENT, error_at=timezone.now())
        _tell(row.name if row else workspace, f"{SILENT} Murph reads them from history instead, a few minutes late.")


def should_redial(name: str) -> bool:
    row = Connection.objects.filter(name=name, error=SILENT).first()
    return bool(row and row.error_at and row.connected_at and row.error_at > row.connected_at)


def watch() -> None:
    """Tell the operators of a connection that stays down during a session. Forget one that was removed."""
    names = configured()
    for row in Connection.objects.all():
        if row.name not in names:
            with write():
                row.delete()
        elif _is_missed(row):
            _tell(row.name, row.error or "Nothing is listening. Is `murph ingress` running?")


def _is_missed(row: Connection) -> bool:
    if row.seen_at and timezone.now() - row.seen_at < PATIENCE:
        return False
    # One that never connected has not named its workspaces.
    served = Q(workspace__in=row.workspaces) if row.seen_at else Q(workspace__startswith=row.name.partition("/")[0])
    return bool(row.seen_at or row.error) and Session.objects.active().filter(served).exists()


def _tell(name: str, problem: str) -> None:
    alerts.tell_operators(f"connection:{name}", f"Murph cannot hear {name}. {problem}", quiet=REMINDER)
