"""Tasks that the scheduler starts at an interval."""

from collections.abc import Callable

from celery import Task, shared_task

# Seconds between the starts of each periodic task, by its name.
SECONDS: dict[str, float] = {}


def every(*, seconds: float) -> Callable[[Callable[[], None]], "Task[[], None]"]:
    """Declares a periodic task, in an app's `tasks`. It must be harmless to run twice, or twice at once."""

    def declare(function: Callable[[], None]) -> "Task[[], None]":
        SECONDS[f"{function.__module__}.{function.__name__}"] = seconds
        return shared_task(function)

    return declare
