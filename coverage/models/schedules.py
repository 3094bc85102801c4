from django.conf import settings
from django.db import models

from coverage.models.calendars import Calendar
from coverage.models.sessions import Scope
from integrations.models import Job


class Schedule(Scope, Job):
    """Recurring coverage. Its row is the timer that opens the next session."""

    task = "coverage.tasks.open_session"

    name = models.CharField(max_length=100, unique=True)
    when = models.TextField(help_text="Such as: weekdays 18:00 to 09:00 Europe/Berlin, and weekends")
    days_off = models.JSONField(default=list, blank=True, help_text="The team is off, so Murph covers the whole day.")
    holidays = models.ForeignKey(
        Calendar,
        models.SET_NULL,
        null=True,
        blank=True,
        limit_choices_to={"kind__in": [Calendar.Kind.HOLIDAYS, Calendar.Kind.TIME_OFF]},
        related_name="+",
        verbose_name="more days off from",
        help_text="A calendar of public holidays, or of the time off of the person who is covered.",
    )
    skipped_days = models.JSONField(default=list, blank=True, help_text="Murph covers nothing on these days.")
    enabled = models.BooleanField(default=True)
    reviewers = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="schedules_to_review")
    # The end of the last window that got its session.
    opened_until = models.DateTimeField(null=True, blank=True, editable=False)
    error = models.TextField(blank=True, editable=False, help_text="Why its session could not be opened.")

    class Meta(Job.Meta):
        ordering = ["name"]

    def __str__(self) -> str:
        return f"Schedule {self.name}"
