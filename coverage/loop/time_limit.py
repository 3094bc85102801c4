"""How long a run may take."""

from collections.abc import Iterator
from contextlib import contextmanager

from coverage.models import Run, RunEvent
from coverage.runs.timeline import Timeline
from integrations import deadlines
from integrations.errors import ServiceError
from integrations.runtime import runtime

# One try has this long for its reads, and the model's time-out for each call that it may make.
READING_SECONDS, MODEL_CALLS = 60, 5
# A run whose tries have together taken this long gets no third one.
RETRYING_SECONDS = 60


@contextmanager
def for_one_try(run: Run, timeline: Timeline) -> Iterator[None]:
    try:
        with deadlines.within(READING_SECONDS + MODEL_CALLS * runtime.current().config.model.timeout, "The run"):
            yield
    except ServiceError as error:
        if run.attempts > 1 and _seconds_spent(run, timeline) > RETRYING_SECONDS:
            error.retry = False
        raise


def _seconds_spent(run: Run, timeline: Timeline) -> float:
    """Since the run was made or a person retried it. Time in a queue, or with Murph stopped, does not count."""
    events = [*run.events.all(), *timeline.events, RunEvent(kind="error")]
    spent, before = 0.0, None
    for event in events:
        if event.kind == "retried":
            spent = 0
        elif before and event.kind != "started":
            spent += (event.at - before).total_seconds()
        before = event.at
    return spent
