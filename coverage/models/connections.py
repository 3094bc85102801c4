from datetime import timedelta

from django.db import models
from django.utils import timezone

from coverage.models.chat import KEY_LENGTH, Channel
from coverage.models.sessions import Session
from integrations.channels.base import HEARTBEAT_SECONDS
from integrations.models import Job

# With no heartbeat for this long, nothing was listening.
SILENCE = timedelta(seconds=2.5 * HEARTBEAT_SECONDS)


class Connection(models.Model):
    """The health of one bot token. Every process that listens with it writes here."""

    name = models.CharField(max_length=KEY_LENGTH, unique=True)
    workspaces = models.JSONField(default=dict, blank=True, help_text="Names, by workspace.")
    connected = models.BooleanField(default=False)
    connected_at = models.DateTimeField(null=True, blank=True)
    seen_at = models.DateTimeField("last heartbeat", null=True, blank=True)
    last_event_at = models.DateTimeField("last event", null=True, blank=True)
    error = models.TextField(blank=True)
    error_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["name"]
        default_permissions = ["view"]

    def __str__(self) -> str:
        return self.name

    @property
    def listening(self) -> bool:
        return self.connected and self.seen_at is not None and timezone.now() - self.seen_at < SILENCE

    @property
    def healthy(self) -> bool:
        return self.listening and not self.error


class BlindPeriodQuerySet(models.QuerySet["BlindPeriod"]):
    def during(self, session: Session) -> "BlindPeriodQuerySet":
        return self.filter(workspace=session.workspace, started_at__lt=session.end, ended_at__gt=session.starts_at)


class BlindPeriod(models.Model):
    """A time in which a covered workspace's events did not reach Murph."""

    workspace = models.CharField(max_length=KEY_LENGTH)
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(default=timezone.now)
    cause = models.TextField()
    recovered = models.PositiveIntegerField(default=0, help_text="Messages that were read afterwards.")

    objects = BlindPeriodQuerySet.as_manager()

    class Meta:
        ordering = ["-started_at"]
        default_permissions = ["view"]
        constraints = [models.UniqueConstraint(fields=["workspace", "started_at"], name="one_blind_period_per_start")]

    def __str__(self) -> str:
        return f"Blind period {self.pk}"


class CatchUp(Job):
    """How far a channel's history has been compared with the events that arrived."""

    task = "coverage.tasks.catch_up_channel"

    channel = models.OneToOneField(Channel, models.CASCADE, related_name="catch_up")
    read_until = models.DateTimeField(null=True, blank=True)
    asked_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)

    class Meta(Job.Meta):
        default_permissions = ()

    def __str__(self) -> str:
        return f"Catch-up {self.pk}"
