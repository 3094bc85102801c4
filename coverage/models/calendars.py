import re

from django.db import models

from integrations.models import Job


class Calendar(Job):
    """An iCalendar feed, with its last good copy. Its row is the timer that reads it again."""

    class Kind(models.TextChoices):
        TIME_OFF = "time_off", "One person's time off"
        TEAM_TIME_OFF = "team_time_off", "A team's time off, by name"
        HOLIDAYS = "holidays", "Public holidays"
        ON_CALL = "on_call", "On-call rota"

    task = "coverage.tasks.refresh_calendar"

    name = models.SlugField(max_length=64, unique=True)
    kind = models.CharField(max_length=16, choices=Kind)
    # Only someone at the host can allow this, since whoever adds a feed chooses what Murph fetches.
    private_network = models.BooleanField(default=False, editable=False)
    events = models.JSONField(default=list, editable=False)
    read_at = models.DateTimeField("last read", null=True, editable=False)
    error = models.TextField(blank=True, editable=False)

    class Meta(Job.Meta):
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def secret_name(self) -> str:
        """A feed's address lets anyone read it, so it is kept with the credentials."""
        return f"CALENDAR_URL_{re.sub('[^A-Z0-9]', '_', self.name.upper())}"

    @property
    def status(self) -> str:
        return "failing" if self.error else "ok"
