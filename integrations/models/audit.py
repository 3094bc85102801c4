from django.db import models
from django.utils import timezone


class AuditEntry(models.Model):
    """Who changed or approved what, and when."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    by = models.CharField(max_length=200)
    verb = models.CharField(max_length=64)
    subject = models.CharField(max_length=200)
    # The row that the subject names, as "app.model" and its key.
    subject_model = models.CharField(max_length=100, blank=True)
    subject_key = models.CharField(max_length=100, blank=True)
    # The chat user whom it concerns, if any.
    workspace = models.CharField(max_length=200, blank=True)
    person = models.CharField(max_length=200, blank=True)
    details = models.JSONField(default=dict, blank=True)

    class Meta:
        verbose_name_plural = "audit log"

    def __str__(self) -> str:
        return f"{self.by}: {self.verb} {self.subject}"
