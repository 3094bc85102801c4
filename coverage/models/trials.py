from django.db import models
from django.utils import timezone


class ModelTrial(models.Model):
    """How a language model last did as the second look, on the built-in pairs of faithful and tampered drafts."""

    # Of its provider, name and address.
    fingerprint = models.CharField(max_length=64, unique=True)
    passed = models.BooleanField()
    summary = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.summary
