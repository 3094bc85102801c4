from django.conf import settings
from django.db import models
from django.utils import timezone

from coverage.models.chat import KEY_LENGTH
from coverage.models.profiles import Mode, Profile


class SessionQuerySet(models.QuerySet["Session"]):
    def active(self) -> "SessionQuerySet":
        now = timezone.now()
        return self.filter(starts_at__lte=now, ends_at__gt=now, stopped_at=None)


class Session(models.Model):
    """A window of coverage. What it leaves empty follows the configuration."""

    workspace = models.CharField(max_length=KEY_LENGTH, help_text="web, slack:TEAM_ID or discord:GUILD_ID")
    channels = models.JSONField(default=list, blank=True, help_text="Channel ids. Empty: the watched channels.")
    profile = models.ForeignKey(Profile, models.PROTECT, null=True, blank=True, help_text="Empty: the configured one.")
    mode = models.CharField(max_length=32, choices=Mode, blank=True, help_text="It can only lower the profile's.")
    starts_at = models.DateTimeField(default=timezone.now)
    ends_at = models.DateTimeField(db_index=True)
    stopped_at = models.DateTimeField(null=True, blank=True, editable=False)
    away = models.CharField("who is away", max_length=200, blank=True)
    reviewers = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="sessions_to_review")
    started_by = models.CharField(max_length=200, editable=False)

    objects = SessionQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(ends_at__gt=models.F("starts_at")),
                name="session_ends_after_it_starts",
                violation_error_message="A session must end after it starts.",
            )
        ]

    def __str__(self) -> str:
        return f"Session {self.pk}"

    @property
    def status(self) -> str:
        now = timezone.now()
        if self.stopped_at:
            return "stopped"
        return "upcoming" if now < self.starts_at else "active" if now < self.ends_at else "ended"


class Pause(models.Model):
    """While this row exists, Murph starts nothing and posts nothing."""

    at = models.DateTimeField(default=timezone.now)
    by = models.CharField(max_length=200)

    def __str__(self) -> str:
        return f"Paused by {self.by}"
