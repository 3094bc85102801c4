"""Work with a deadline, which runs beside its caller and can neither stall nor break it."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from functools import cache
from typing import Generic, TypeVar

from django.db import connections

from integrations import deadlines
from integrations.db import database
from integrations.errors import MurphError, ServiceError

logger = logging.getLogger(__name__)

# Work of one name at once, in a process. A service that hangs can hold no more threads than this.
AT_ONCE = 24

T = TypeVar("T")


class Pending(Generic[T]):
    """Starts at once on a thread of its own. `local` work runs on the caller's, when its result is first wanted."""

    def __init__(
        self, name: str, work: Callable[[], T], timeout: float, *, local: bool = False, at_once: int = AT_ONCE
    ) -> None:
        self.name = name
        self._work, self._timeout, self._local = work, timeout, local
        self._deadline = time.monotonic() + timeout
        self._outcome: Future[T] = Future()
        if not local:
            # Not a pool: its threads would keep the process from ending while some work hangs.
            arguments = self._run_beside, _places(name, at_once)
            threading.Thread(target=copy_context().run, args=arguments, name=name, daemon=True).start()

    def result(self) -> T:
        """What the work returned. Raises `MurphError`, whatever went wrong."""
        if self._local and not self._outcome.done():
            self._run()
        if not self._outcome.done():
            database.release()
            if wait([self._outcome], deadlines.left(self._deadline - time.monotonic())).not_done:
                deadlines.check()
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
            self._outcome.set_result(self._work())
        except (Exception, SystemExit) as error:
            self._outcome.set_exception(explained(error, self.name))


def explained(error: BaseException, name: str) -> MurphError:
    if isinstance(error, MurphError):
        return error
    logger.error("%s broke.", name, exc_info=error)
    return MurphError(f"Unexpected {type(error).__name__}. The log has the details.")


@cache
def _places(name: str, count: int) -> threading.Semaphore:
    return threading.Semaphore(count)
