from django.db import models

from coverage.models.actions import Action
from integrations.models import Job


class Reminder(Job):
    """The timer that a `remind` action set when it was sent."""

    task = "coverage.tasks.send_reminder"

    action = models.OneToOneField(Action, models.CASCADE, related_name="reminder")
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"The reminder of run {self.action.run_id}"
