"""Work that runs beside its caller, and that the caller can stop waiting for."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Generic, TypeVar

from integrations.db import database
from integrations.errors import MurphError, ServiceError

logger = logging.getLogger(__name__)

T = TypeVar("T")

# More than the worker's and the web server's threads together, so that nothing queues. They start as needed.
_pool = ThreadPoolExecutor(256, thread_name_prefix="murphy")


class Errand(Generic[T]):
    def __init__(self, what: str, work: Callable[[], T], seconds: float) -> None:
        self._what = what
        self._deadline = time.monotonic() + seconds
        self._future = _pool.submit(copy_context().run, _run, work)

    def result(self) -> T:
        """Raises `ServiceError` for any failure, so that the caller has one careful path."""
        database.release()
        try:
            return self._future.result(max(self._deadline - time.monotonic(), 0))
        except Exception as error:
            cause = "it took too long" if isinstance(error, TimeoutError) else str(error)
            expected = isinstance(error, MurphError | TimeoutError)
            logger.warning("%s failed: %s", self._what, cause, exc_info=not expected)
            raise ServiceError(f"{self._what} failed: {cause}") from error


def _run(work: Callable[[], T]) -> T:
    try:
        return work()
    finally:
        database.release()
