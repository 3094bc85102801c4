from django.db import models
from django.utils import timezone

from coverage.models import Run, Session


class Brief(models.Model):
    """Marks a session whose end has been announced. What the brief says is read afresh each time."""

    session = models.OneToOneField(Session, models.CASCADE, primary_key=True, related_name="brief")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ["view"]
        permissions = [("close_brief", "Can close a brief's open items")]

    def __str__(self) -> str:
        return f"The brief of session {self.pk}"


class Closure(models.Model):
    """Someone dealt with a run that was unanswered, failed or undelivered, so pages stop showing it as open."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="closure")
    by = models.CharField(max_length=200)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Closed by {self.by}"
