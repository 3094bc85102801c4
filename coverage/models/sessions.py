from datetime import datetime

from django.conf import settings
from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from coverage.models.calendars import Calendar
from coverage.models.chat import KEY_LENGTH
from coverage.models.profiles import Mode, Profile

HANDOVER_CHARACTERS = 10_000


class SessionQuerySet(models.QuerySet["Session"]):
    def active(self, at: datetime | None = None) -> "SessionQuerySet":
        now = at or timezone.now()
        return self.filter(starts_at__lte=now, ends_at__gt=now, stopped_at=None)

    def unended(self) -> "SessionQuerySet":
        """The sessions that are active or upcoming."""
        return self.filter(ends_at__gt=timezone.now(), stopped_at=None)


class Scope(models.Model):
    """Where Murph covers, how, and for whom. What is left empty follows the configuration."""

    workspace = models.CharField(max_length=KEY_LENGTH, help_text="web, slack:TEAM_ID or discord:GUILD_ID")
    channels = models.JSONField(default=list, blank=True, help_text="Channel ids. Empty: the watched channels.")
    profile = models.ForeignKey(Profile, models.PROTECT, null=True, blank=True, help_text="Empty: the configured one.")
    mode = models.CharField(max_length=32, choices=Mode, blank=True, help_text="It can only lower the profile's.")
    away = models.CharField("who is away", max_length=200, blank=True)
    away_actor = models.CharField("their chat user id", max_length=KEY_LENGTH, blank=True)
    urgent_contact = models.CharField(
        max_length=KEY_LENGTH, blank=True, help_text="The chat user id of someone who can be reached."
    )
    rota = models.ForeignKey(
        Calendar,
        models.SET_NULL,
        null=True,
        blank=True,
        limit_choices_to={"kind": Calendar.Kind.ON_CALL},
        related_name="+",
        verbose_name="on-call rota",
        help_text="Whoever it has on call is the urgent contact. The one above fills its holes.",
    )
    answers_for_away = models.BooleanField(
        "answer mentions of the person who is away", default=False, help_text="As if they had mentioned Murph."
    )
    unanswered_minutes = models.PositiveSmallIntegerField(
        "take up unanswered questions after",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(1440)],
        help_text="Minutes. Murph then speaks only with a confident answer. Empty: it waits for a mention.",
    )
    handover = models.TextField(
        "handover note",
        blank=True,
        validators=[MaxLengthValidator(HANDOVER_CHARACTERS)],
        help_text="What Murph should know. It can cite this in the session's channels until the session ends.",
    )
    handover_public = models.BooleanField("outsiders may see the note", default=False)

    class Meta:
        abstract = True


class Session(Scope):
    """A window of coverage."""

    starts_at = models.DateTimeField(default=timezone.now)
    ends_at = models.DateTimeField(db_index=True)
    stopped_at = models.DateTimeField(null=True, blank=True, editable=False)
    schedule = models.ForeignKey(
        "Schedule", models.SET_NULL, null=True, blank=True, editable=False, related_name="sessions"
    )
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
            ),
            models.UniqueConstraint(
                fields=["schedule", "starts_at"], condition=models.Q(stopped_at=None), name="one_session_per_window"
            ),
        ]

    def __str__(self) -> str:
        return f"Session {self.pk}"

    @property
    def end(self) -> datetime:
        """When it was stopped, or else when it ends."""
        return self.stopped_at or self.ends_at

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
