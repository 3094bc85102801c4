"""A read that runs beside others, and cannot stall or break the run that waits for it."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache
from typing import Generic, TypeVar

from django.db import connections

from integrations.db import database
from integrations.errors import MurphError, ServiceError

logger = logging.getLogger(__name__)

# Reads of one source at once, in a process. A source that hangs can hold no more threads than this.
MAX_READS = 24

T = TypeVar("T")


class Pending(Generic[T]):
    """Starts at once on a thread of its own. A `local` read runs on the caller's, when its result is first wanted."""

    def __init__(self, source: str, read: Callable[[], T], timeout: float, *, local: bool = False) -> None:
        self.source = source
        self._read, self._timeout, self._local = read, timeout, local
        self._deadline = time.monotonic() + timeout
        self._outcome: Future[T] = Future()
        if not local:
            # Not a pool: its threads would keep the process from ending while a read hangs.
            threading.Thread(target=self._run_beside, args=[_places(source)], name="read", daemon=True).start()

    def result(self) -> T:
        """Raises `MurphError`, whatever went wrong."""
        if self._local and not self._outcome.done():
            self._run()
        if not self._outcome.done():
            database.release()
            if wait([self._outcome], max(self._deadline - time.monotonic(), 0)).not_done:
                raise ServiceError(f"It did not answer within {self._timeout:g} s.")
        return self._outcome.result()

    def _run_beside(self, places: threading.Semaphore) -> None:
        if places.acquire(timeout=self._timeout):
            try:
                self._run()
            finally:
                places.release()
                connections.close_all()

    def _run(self) -> None:
        try:
            self._outcome.set_result(self._read())
        except (Exception, SystemExit) as error:
            self._outcome.set_exception(explained(error, self.source))


def explained(error: BaseException, source: str) -> MurphError:
    if isinstance(error, MurphError):
        return error
    logger.error("The source %s broke.", source, exc_info=error)
    return MurphError(f"Unexpected {type(error).__name__}. The log has the details.")


@cache
def _places(source: str) -> threading.Semaphore:
    return threading.Semaphore(MAX_READS)
