import time
from collections import deque
from typing import ClassVar, Self

from django.conf import settings
from django.db import models, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

# The kind, id and time of this process's latest wake-ups, which its sweeper need not repeat.
WOKEN: deque[tuple[type["Job"], int, float]] = deque(maxlen=500)


class Job(models.Model):
    """A row that is work for a Celery task. The broker only carries wake-ups; see `integrations.jobs.jobs`."""

    task: ClassVar[str]

    # When the work may next be claimed: a lease is a due time in the future. Empty once nothing is left to do.
    due_at = models.DateTimeField(null=True, blank=True, default=timezone.now, editable=False)
    fence = models.PositiveIntegerField(default=0, editable=False)
    attempts = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["due_at"], condition=models.Q(due_at__isnull=False), name="%(class)s_due")]

    def log_fields(self) -> dict[str, int]:
        """What each log line says while this job is being worked on, such as `run=7`."""
        return {type(self).__name__.lower(): self.pk}

    @classmethod
    def ready(cls) -> models.QuerySet[Self]:
        """The jobs that wait for nothing but their time."""
        return cls._default_manager.all()

    @classmethod
    def revive(cls, pk: int) -> None:
        """Give a job that ran out of tries a new set of them."""
        if cls._default_manager.filter(pk=pk, due_at=None).update(due_at=timezone.now(), attempts=0):
            cls.wake(pk)

    @classmethod
    def wake(cls, pk: int) -> None:
        def publish() -> None:
            import_string(settings.CELERY_APP).send_task(cls.task, [pk], ignore_result=True)
            WOKEN.append((cls, pk, time.monotonic()))

        # If the broker is down, the sweeper finds the row.
        transaction.on_commit(publish, robust=True)


class OutboxEvent(Job):
    """One event on its way to one subscriber."""

    task = "integrations.tasks.dispatch_event"

    at = models.DateTimeField(default=timezone.now)
    topic = models.CharField(max_length=64)
    subscriber = models.CharField(max_length=200)
    payload = models.JSONField()

    def __str__(self) -> str:
        return f"The step \u201c{self.subscriber.rpartition('.')[2].replace('_', ' ')}\u201d after {self.topic}"


class FailedJob(models.Model):
    """A job that ran out of tries, and waits for a person to retry or dismiss it."""

    kind = models.CharField(max_length=100, help_text="The label of the job's model.")
    job = models.BigIntegerField()
    what = models.CharField(max_length=200)
    error = models.TextField()
    at = models.DateTimeField("failed", default=timezone.now)

    class Meta:
        ordering = ["-id"]
        default_permissions = ["view", "change"]
        constraints = [models.UniqueConstraint(fields=["kind", "job"], name="one_failure_per_job")]

    def __str__(self) -> str:
        return self.what
