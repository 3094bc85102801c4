from django.db import models
from django.utils import timezone


class AuditEntry(models.Model):
    """Who changed or approved what, and when."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    by = models.CharField(max_length=200)
    verb = models.CharField(max_length=64)
    subject = models.CharField(max_length=200)
    details = models.JSONField(default=dict, blank=True)

    class Meta:
        verbose_name_plural = "audit log"

    def __str__(self) -> str:
        return f"{self.by}: {self.verb} {self.subject}"
