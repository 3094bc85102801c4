from django.db import models
from django.utils import timezone


class Scope(models.TextChoices):
    ALL = "all"
    READ = "read"
    MESSAGES = "messages"
    SESSIONS = "sessions"
    REVIEW = "review"
    SAFETY = "safety"
    MODERATE = "moderate"
    SOURCES = "sources"
    AUDIT = "audit"
    METRICS = "metrics"


class Token(models.Model):
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    scopes = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = "API token"
        # No role has these: the first reaches the host's files, and the second cannot be undone.
        permissions = [("change_setup", "Can set Murph up"), ("erase_messages", "Can erase a person's messages")]
        constraints = [
            models.UniqueConstraint(
                fields=["name"], condition=models.Q(revoked_at=None), name="one_live_token_per_name"
            )
        ]

    def __str__(self) -> str:
        return f"token:{self.name}"
