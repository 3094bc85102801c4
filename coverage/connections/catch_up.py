"""Reading from history what no event brought: on every connect, and every few minutes of a session."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import F
from django.utils import timezone

from coverage.chat import alerts
from coverage.connections import health
from coverage.delivery import copies
from coverage.intake import gateway, markers, storing
from coverage.models import BlindPeriod, CatchUp, Channel, Run, Session
from coverage.sessions import sessions
from integrations.channels import names
from integrations.channels.base import ChatMessage, MessageChanged, Replayable
from integrations.db.database import write
from integrations.jobs import jobs
from integrations.runtime import runtime
from integrations.text.secrets import mask

INTERVAL = timedelta(minutes=5)
BETWEEN_CHECKS = timedelta(seconds=15)
# A session that ended longer ago than this is left unread.
LOOKBACK = timedelta(days=7)
# For clocks that differ, and for history that lags.
OVERLAP = timedelta(minutes=1)
# An event may take this long, with Slack's second retry.
IN_TRANSIT = timedelta(seconds=90)


class _Missed(NamedTuple):
    sent_at: datetime
    for_murph: bool


def schedule(at_once: Collection[str] = ()) -> None:
    """Wake the channels that are due, and all that are covered in the workspaces named."""
    now = timezone.now()
    # What it read during a pause would get no run. A restore leaves Murph paused, with much to read.
    if sessions.is_paused() or not (covered := _recently_covered()):
        return
    rows = {(row.channel.workspace, row.channel.key): row for row in CatchUp.objects.select_related("channel")}
    for (workspace, key), covering in covered.items():
        row, horizon = rows.get((workspace, key)), now if workspace in at_once else now - INTERVAL
        start = _unread_from(covering, row.read_until if row else None)
        if start and start < horizon and not (row and row.asked_at > horizon):
            _wake(workspace, key)


def check(channel: Channel, last: CatchUp | None) -> None:
    """Read a covered channel now, for someone who wants to know whether Murph can."""
    if not sessions.is_paused() and not (last and (last.due_at or timezone.now() - last.asked_at < BETWEEN_CHECKS)):
        _wake(channel.workspace, channel.key)


def read(catch_up_id: int) -> None:
    jobs.work(CatchUp.objects.all, catch_up_id, _read, _give_up)


def _recently_covered() -> dict[tuple[str, str], list[Session]]:
    now, covered = timezone.now(), defaultdict(list)
    if replayable := {name for name, each in runtime.current().platforms.items() if isinstance(each, Replayable)}:
        for session in Session.objects.filter(starts_at__lte=now, ends_at__gt=now - LOOKBACK):
            if session.workspace.partition(":")[0] in replayable:
                for channel in sessions.channels_of(session):
                    covered[session.workspace, channel].append(session)
    return covered


def _unread_from(covering: list[Session], read_until: datetime | None) -> datetime | None:
    starts = ((max(session.starts_at, read_until or session.starts_at), session) for session in covering)
    return min((start for start, session in starts if start < session.end), default=None)


def _wake(workspace: str, key: str) -> None:
    now = timezone.now()
    with write():
        channel, _ = Channel.objects.get_or_create(workspace=workspace, key=key)
        row, _ = CatchUp.objects.get_or_create(channel=channel)
        CatchUp.objects.filter(pk=row.pk, due_at=None).update(due_at=now, asked_at=now, attempts=0)
        CatchUp.wake(row.pk)


def _read(lease: jobs.Lease[CatchUp]) -> None:
    channel, now = lease.job.channel, timezone.now()
    covering = _recently_covered()[channel.workspace, channel.key]
    platform = runtime.current().platform(channel.workspace)
    if (start := _unread_from(covering, lease.job.read_until)) and isinstance(platform, Replayable):
        since = max(start - OVERLAP, min(session.starts_at for session in covering))
        found = platform.read_since(channel.workspace, channel.key, since, _handled(channel, since))
        _account_for(channel.workspace, _take_in(channel, found, since, covering))
        copies.retract_among(channel, found)
    lease.finish(read_until=now, error="")


def _handled(channel: Channel, since: datetime) -> set[str]:
    runs = Run.objects.filter(thread__channel=channel, created_at__gt=since - LOOKBACK)
    return set(runs.values_list("thread__key", flat=True))


def _take_in(channel: Channel, found: list[ChatMessage], since: datetime, covering: list[Session]) -> list[_Missed]:
    stored = dict(channel.messages.filter(sent_at__gte=since).values_list("key", "text"))
    threads, missed = defaultdict(list), []
    for message in (each for each in found if not each.from_murph):
        if message.key not in stored:
            threads[message.address.thread].append(message)
        elif storing.differs(stored[message.key], message.text):
            gateway.receive(MessageChanged(channel.workspace, channel.key, message.key, message.text))
    for messages in threads.values():
        # A thread's runs start only once all that followed them is stored.
        with write(durable=True):
            runs = []
            for message in messages:
                then = [session for session in covering if session.starts_at <= message.sent_at < session.end]
                receipt = gateway.accept(message, then)
                runs += [receipt.run] if receipt.run else []
                if then and not message.from_bot:
                    missed.append(_Missed(message.sent_at, for_murph=message.mentions_murph or bool(receipt.run)))
            markers.settle_handled(runs, found)
    return sorted(missed)


def _account_for(workspace: str, missed: list[_Missed]) -> None:
    """Put each missed message in its blind period. A question that has none shows one that nobody noticed."""
    row = health.serving(workspace) if missed else None
    for sent_at, for_murph in missed:
        known = BlindPeriod.objects.filter(workspace=workspace, started_at__lte=sent_at, ended_at__gte=sent_at)
        with write():
            # Other talk proves nothing: it was not kept if its channel was added to the session later.
            if not (period := known.first()) and for_murph:
                if row and row.connected_at and sent_at < row.connected_at:
                    period = health.record_blindness(workspace, sent_at, health.NOT_RUNNING)
                elif timezone.now() - sent_at > IN_TRANSIT:
                    period = health.record_blindness(workspace, sent_at, health.SILENT)
                    health.found_silent(workspace)
            if period:
                BlindPeriod.objects.filter(pk=period.pk).update(recovered=F("recovered") + 1)


def _give_up(lease: jobs.Lease[CatchUp], error: str) -> None:
    """The unread time stays unread, so the next try covers it."""
    channel = lease.job.channel
    with write():
        lease.finish(error=mask(error))
        if sessions.covering(channel.workspace, channel.key):
            place = f"{channel} in {names.workspace(channel.workspace)}"
            problem = f"Murph cannot read {place}, which it should be covering. {error}"
            alerts.tell_operators(f"history:{channel.workspace}", problem, quiet=health.REMINDER)
