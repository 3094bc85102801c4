"""What the providers' SDK clients share."""

import logging
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

logger = logging.getLogger(__name__)

Client = TypeVar("Client")


class LazyClient(Generic[Client]):
    """Importing an SDK takes seconds, so a client opens on first use, and once however many threads ask."""

    def __init__(self, open_client: Callable[[], Client]) -> None:
        self._open = open_client
        self._opening = threading.Lock()
        self._opened: Client | None = None

    def __call__(self) -> Client:
        with self._opening:
            if self._opened is None:
                self._opened = self._open()
            return self._opened


class Dropped:
    """The options that a server has refused. Each later call goes without them, and says so in its `Usage`."""

    def __init__(self, model: str) -> None:
        self._model = model
        self.options: tuple[str, ...] = ()

    def __contains__(self, option: str) -> bool:
        return option in self.options

    def add(self, option: str, error: Exception) -> None:
        if option not in self.options:
            self.options += (option,)
            logger.warning("Calls to %s now go without %s. %s", self._model, option, error)
