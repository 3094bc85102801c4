"""A limit on a whole piece of work. A socket's time-out bounds only the wait for the next byte."""

import math
import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from integrations.errors import ServiceError

MAX_PAGES = 10_000
# Set while this process ends. Work that has no limit, such as a sync, leaves off and resumes at the next start.
STOPPING = threading.Event()

# When the work must end, on the monotonic clock, and what to say if it does not.
_current: ContextVar[tuple[float, str]] = ContextVar("deadline", default=(math.inf, ""))


@contextmanager
def within(seconds: float, what: str) -> Iterator[None]:
    """Every wait in the block, and in the threads that it starts, ends by then."""
    token = _current.set(min(_current.get(), (time.monotonic() + seconds, f"{what} took over {seconds:g} s.")))
    try:
        yield
    finally:
        _current.reset(token)


def left(most: float) -> float:
    """The seconds that a wait may take."""
    return max(min(most, _current.get()[0] - time.monotonic()), 0)


def check() -> None:
    ends, complaint = _current.get()
    if time.monotonic() >= ends:
        raise ServiceError(complaint, retry=False)


def rest(seconds: float) -> None:
    """A wait in background work, which the end of the process cuts short."""
    if seconds > 0 and STOPPING.wait(seconds):
        raise ServiceError("Murph is stopping.", wait=1)


class PageLimit:
    """Keeps a list that is read in pages from going on for ever."""

    def __init__(self, service: str) -> None:
        self._service = service
        self._seen: set[Hashable] = set()

    def turn(self, cursor: Hashable) -> None:
        """Call this before following a cursor."""
        check()
        if cursor in self._seen or len(self._seen) >= MAX_PAGES:
            raise ServiceError(f"{self._service} gave a list whose pages never end.")
        self._seen.add(cursor)
