from typing import Any

from coverage.models import RunEvent
from integrations.db.prepared import insert, insert_all
from integrations.providers.base import Usage


class Timeline:
    """A run's events, timed as they happen and stored with its next commit."""

    def __init__(self, run_id: int) -> None:
        self._run_id = run_id
        self.events: list[RunEvent] = []
        self.usages: list[Usage] = []

    def note(self, kind: str, /, **details: Any) -> None:
        self.events.append(RunEvent(run_id=self._run_id, kind=kind, details=details))

    def meter(self, usage: Usage) -> None:
        if usage.dropped and usage.dropped not in (each.dropped for each in self.usages):
            self.note("options_dropped", model=usage.model, options=list(usage.dropped))
        self.usages.append(usage)

    def save(self) -> None:
        events, self.events = self.events, []
        insert_all(events)


def note(run_id: int, kind: str, /, **details: Any) -> None:
    """Store one event at once."""
    insert(RunEvent(run_id=run_id, kind=kind, details=details))
