"""A sync gives way to the other jobs and the web requests of its process, and otherwise takes every core."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from django.core.signals import request_finished, request_started
from django.dispatch import receiver

from integrations.encoders.processor import cores
from integrations.jobs import jobs
from integrations.models import SourceStatus

T = TypeVar("T")
R = TypeVar("R")

# The seconds of rest for each second of work.
REST = 4
LOOK_SECONDS = 0.02

_room = threading.Condition()
# The threads that are working for a sync, and those that are serving a request.
_working: set[int] = set()
_serving: set[int] = set()


def unhurried(steps: Iterable[T]) -> Iterator[T]:
    """For steps in Python, which hold up every other thread however many cores there are."""
    mark = time.thread_time()
    for step in steps:
        yield step
        if (worked := time.thread_time() - mark) * REST >= LOOK_SECONDS:
            until = time.monotonic() + worked * REST
            while _others() and time.monotonic() < until:
                time.sleep(LOOK_SECONDS)
            mark = time.thread_time()


def on_spare_cores(work: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
    """For work that releases the GIL. The results come in any order."""
    begun: set[Future[R]] = set()
    with ThreadPoolExecutor(cores(), "sync") as pool:
        for task in tasks:
            ended, begun = wait(begun, return_when=FIRST_COMPLETED) if len(begun) == cores() else (set(), begun)
            begun.add(pool.submit(_in_turn, work, task))
            yield from (each.result() for each in ended)
        yield from (each.result() for each in begun)


def _in_turn(work: Callable[[T], R], task: T) -> R:
    """All syncs together leave a core to each other job or request, but always have one."""
    with _room:
        _room.wait_for(lambda: not _working or len(_working) + _others() < cores())
        _working.add(threading.get_ident())
    try:
        return work(task)
    finally:
        with _room:
            _working.remove(threading.get_ident())
            _room.notify_all()


def _others() -> int:
    return len(_serving - {threading.get_ident()}) + sum(not isinstance(job, SourceStatus) for job in jobs.under_way())


@receiver(request_started)
def _note_request(**_: object) -> None:
    _serving.add(threading.get_ident())


@receiver(request_finished)
def _forget_request(**_: object) -> None:
    _serving.discard(threading.get_ident())
