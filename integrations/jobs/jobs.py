"""Leases, retries and the sweeper, for every kind of `Job`."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from datetime import datetime, timedelta
from functools import cache
from typing import Any, Generic, TypeVar

from django.apps import apps
from django.db import Error as DatabaseError
from django.db import close_old_connections, connection
from django.db.models import QuerySet
from django.utils import timezone

from integrations.db.database import write
from integrations.db.prepared import Prepared, prepared
from integrations.errors import MurphError, ServiceError
from integrations.jobs import log_fields
from integrations.models import Job
from integrations.models.jobs import WOKEN

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=20)
MAX_ATTEMPTS = 5
SWEEP_LIMIT = 500
REWAKE_SECONDS = 10
# How long a busy worker may take to claim a new job that was woken.
PICK_UP_SECONDS = 2

J = TypeVar("J", bound=Job)

_woken: dict[tuple[type[Job], int, int], float] = {}


class LeaseLost(Exception):
    """Another worker has the job now."""


class Lease(Generic[J]):
    """The right to write a job's row, for as long as its fence has not moved."""

    def __init__(self, job: J) -> None:
        self.job = job
        # An attribute of its own, since the renewer must never follow the job's fence to its next value.
        self._fence = job.fence

    def update(self, **fields: Any) -> None:
        if not self.try_update(**fields):
            raise LeaseLost
        for name, value in fields.items():
            setattr(self.job, name, value)

    def try_update(self, **fields: Any) -> bool:
        with nullcontext() if connection.in_atomic_block else write():
            return bool(_fenced(type(self.job)).update(self.job.pk, self._fence, **fields))

    def hold(self) -> None:
        """Keeps the fence from moving until the caller's transaction ends. Raises if it has moved."""
        self.update(fence=self._fence)

    def finish(self, **fields: Any) -> None:
        self.update(due_at=None, fence=self.job.fence + 1, **fields)

    def postpone(self, seconds: float, **fields: Any) -> None:
        self.update(due_at=timezone.now() + timedelta(seconds=seconds), fence=self.job.fence + 1, **fields)


def work(
    jobs: Callable[[], QuerySet[J]], pk: int, do: Callable[[Lease[J]], None], give_up: Callable[[Lease[J], str], None]
) -> None:
    """Claim a job if it is due and `do` it. Each callback ends by finishing or postponing its lease.

    `jobs` says what to load with the job. It is a lasting function, such as `Model.objects.all`: its query is
    compiled once. Whether the job may start is for `Job.ready` to say.
    """
    if not (lease := _claim(jobs, pk)):
        return
    _renewer().add(lease)
    before = log_fields.CURRENT.set(lease.job.log_fields())
    try:
        if lease.job.attempts > MAX_ATTEMPTS:
            give_up(lease, "Its worker stopped each time that it was tried.")
        else:
            _attempt(lease, do, give_up)
    except LeaseLost:
        logger.info("Another worker took over %s.", lease.job)
    finally:
        log_fields.CURRENT.reset(before)
        _renewer().discard(lease)


def sweep() -> None:
    """Wake whatever is due: lost wake-ups, expired leases, retries and timers."""
    now = time.monotonic()
    # While workers are behind, waking the same rows every second would only lengthen their queue.
    recent = {job: at for job, at in _woken.copy().items() if now - at < REWAKE_SECONDS}
    on_their_way = {(kind, pk, 0) for kind, pk, at in WOKEN.copy() if now - at < PICK_UP_SECONDS}
    fresh = {job: now for job in due() if job not in recent and job not in on_their_way}
    _woken.clear()
    _woken.update(recent | fresh)
    for kind, pk, _ in fresh:
        kind.wake(pk)


def due() -> list[tuple[type[Job], int, int]]:
    """The kind, id and fence of each job that may be claimed now."""
    now = timezone.now()
    return [(kind, pk, fence) for kind in kinds() for pk, fence in _due(kind)(now)]


def under_way() -> list[Job]:
    """The jobs that this process is working on."""
    return [lease.job for lease in list(_held)]


def kinds() -> list[type[Job]]:
    return [model for model in apps.get_models() if issubclass(model, Job) and not model._meta.proxy]


def claimable(kind: type[J], now: datetime) -> QuerySet[J]:
    """What a worker may take, the sweeper wakes and the metrics count as waiting."""
    return kind.ready().filter(due_at__lte=now)


@cache
def _due(kind: type[Job]) -> Prepared[[datetime], tuple[int, int]]:
    return prepared(lambda now: claimable(kind, now).order_by("due_at").values_list("pk", "fence")[:SWEEP_LIMIT])


@cache
def _fenced(kind: type[Job]) -> Prepared[[int, int], Job]:
    return prepared(lambda pk, fence: kind._default_manager.filter(pk=pk, fence=fence))


@cache
def _one(jobs: Callable[[], QuerySet[J]]) -> Prepared[[int, datetime], J]:
    return prepared(lambda pk, now: (jobs() & claimable(jobs().model, now)).filter(pk=pk).order_by())


def _claim(jobs: Callable[[], QuerySet[J]], pk: int) -> Lease[J] | None:
    now = timezone.now()
    if not (job := _one(jobs).first(pk, now)):
        return None
    try:
        Lease(job).update(due_at=now + LEASE, fence=job.fence + 1, attempts=job.attempts + 1)
    except LeaseLost:
        return None
    return Lease(job)


def _attempt(lease: Lease[J], do: Callable[[Lease[J]], None], give_up: Callable[[Lease[J], str], None]) -> None:
    try:
        do(lease)
    except LeaseLost:
        raise
    except Exception as error:
        logger.warning("%s failed: %s", lease.job, error, exc_info=not isinstance(error, MurphError))
        retry, wait = (error.retry, error.wait) if isinstance(error, ServiceError) else (True, None)
        if retry and lease.job.attempts < MAX_ATTEMPTS:
            lease.postpone(wait or 2 ** (lease.job.attempts - 1))
        else:
            give_up(lease, str(error) if isinstance(error, MurphError) else f"Unexpected {type(error).__name__}.")


@cache
def _renewer() -> set[Lease[Any]]:
    """The leases that this process holds. A thread renews them, so only a dead or frozen worker loses one."""
    threading.Thread(target=_renew_forever, name="leases", daemon=True).start()
    return _held


_held: set[Lease[Any]] = set()


def _renew_forever() -> None:
    while True:
        time.sleep(LEASE.total_seconds() / 4)
        if not (leases := list(_held)):
            continue
        try:
            with write():
                for lease in leases:
                    lease.try_update(due_at=timezone.now() + LEASE)
        except DatabaseError as error:
            logger.warning("Could not renew leases: %s", error)
        close_old_connections()
