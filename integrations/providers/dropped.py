"""Options that a model server turned out not to support."""

import logging

logger = logging.getLogger(__name__)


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
