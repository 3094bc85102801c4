"""How far a sync has come, kept on its source's row so that any process can show it."""

import time
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import Self

from integrations.db.database import write
from integrations.jobs import live
from integrations.models import IndexedDocument, SourceStatus

LISTING, READING, EMBEDDING = STAGES = "Listing", "Reading", "Embedding"
WRITE_SECONDS = 1
# A process that is killed cannot take its progress back.
STALE_SECONDS = 300
# A rate is not known until a stage has run this long.
SETTLING_SECONDS = 3

# Called with a stage, how much of it is done, and its size or 0 if that is not known.
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class SyncStep:
    stage: str
    done: int
    total: int
    # When the stage began, and when this was noted, in seconds since the epoch.
    began: float
    at: float

    @property
    def seconds_left(self) -> float | None:
        """The time left in this stage, at its rate so far."""
        taken = self.at - self.began
        if not 0 < self.done < self.total or taken < SETTLING_SECONDS:
            return None
        return taken / self.done * (self.total - self.done)

    def __str__(self) -> str:
        count = f"{self.done:,} of {self.total:,}" if self.total else f"{self.done:,}"
        things = "passages" if self.stage == EMBEDDING else "documents"
        said = f"Step {STAGES.index(self.stage) + 1} of {len(STAGES)}: {self.stage.lower()} {things}, {count} so far."
        return said if self.seconds_left is None else f"{said} {_roughly(self.seconds_left)} left in this step."


def of(source: SourceStatus) -> SyncStep | None:
    step = SyncStep(**source.progress) if source.progress else None
    return step if step and time.time() - step.at < STALE_SECONDS else None


class Recorder:
    """The `Progress` of one sync. It is written once a second at most."""

    def __init__(self, name: str, show: Progress) -> None:
        self._name, self._show = name, show
        self._stage, self._began, self._written = "", 0.0, time.time()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with write():
            SourceStatus.objects.filter(name=self._name).update(progress=None)
            live.announce()

    def __call__(self, stage: str, done: int, total: int, skipped: Iterable[str] | None = None) -> None:
        self._show(stage, done, total)
        now = time.time()
        if stage != self._stage:
            self._stage, self._began = stage, now
        if now - self._written >= WRITE_SECONDS:
            self._write(SyncStep(stage, done, total, self._began, now), skipped)
            self._written = now

    def _write(self, step: SyncStep, skipped: Iterable[str] | None) -> None:
        row = SourceStatus.objects.filter(name=self._name)
        with write():
            row.update(progress=asdict(step), documents=IndexedDocument.objects.filter(source=self._name).count())
            if skipped is not None:
                # A later sync leaves the last whole report up until it has its own.
                row.filter(synced_at=None).update(unreadable=list(skipped))
            live.announce()


def _roughly(seconds: float) -> str:
    if seconds < 60:
        return "Under a minute"
    minutes = max(round(seconds / 60), 1)
    return (
        f"About {round(minutes / 60)} hours"
        if minutes >= 120
        else f"About {minutes} minute{'s' if minutes > 1 else ''}"
    )
