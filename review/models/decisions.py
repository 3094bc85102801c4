from django.db import models
from django.utils import timezone

from coverage.models import Action
from coverage.models.citations import CitationsField


class QueuedReply(Action):
    """An action as its reviewers see it."""

    class Meta:
        proxy = True
        verbose_name_plural = "queued replies"
        default_permissions = ["view"]
        permissions = [("decide_queuedreply", "Can approve, edit and reject replies")]


class Decision(models.Model):
    class Verb(models.TextChoices):
        APPROVED = "approved"
        EDITED = "edited"
        REJECTED = "rejected"
        RETIRED = "retired"
        AMENDED = "amended"
        RETRACTED = "retracted"

    action = models.ForeignKey(Action, models.CASCADE, related_name="decisions")
    version = models.PositiveIntegerField()
    verb = models.CharField(max_length=16, choices=Verb)
    by = models.CharField(max_length=200)
    at = models.DateTimeField(default=timezone.now)
    draft = models.TextField(blank=True, help_text="The text before any edit.")
    citations = CitationsField(default=list, blank=True, help_text="The citations before any edit.")
    remember = models.BooleanField(default=False, help_text="Save the reply as an answer once it has gone out.")
    replaces = models.JSONField(
        default=dict, blank=True, help_text="What its reviewer chose for that answer to replace."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["action", "version"], name="one_decision_per_version")]

    def __str__(self) -> str:
        return f"{self.verb} by {self.by}"
