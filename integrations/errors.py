class MurphError(Exception):
    """A failure whose message is written for the person who has to fix it."""


class Conflict(MurphError):
    """The request was made against a state that no longer holds."""


class NotFound(MurphError):
    """The thing named does not exist, or may no longer be read."""


class ServiceError(MurphError):
    """An outside service failed. `retry` says whether trying again can help."""

    def __init__(self, message: str, *, retry: bool = True, wait: float | None = None) -> None:
        super().__init__(message)
        self.retry = retry
        self.wait = wait
