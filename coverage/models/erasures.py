from django.db import models
from django.utils import timezone

from coverage.models.chat import KEY_LENGTH
from integrations.models import Job

# Stands for the writer of a message that was erased.
ERASED = "(erased)"


class Erasure(Job):
    """What one person wrote up to a moment is never stored again. As a job, it clears the database's files."""

    task = "coverage.tasks.overwrite_erased"

    workspace = models.CharField(max_length=KEY_LENGTH)
    actor = models.CharField(max_length=KEY_LENGTH)
    at = models.DateTimeField(default=timezone.now)
    rewritten = models.BooleanField(default=False, help_text="Only the database's journal may still hold the text.")

    class Meta(Job.Meta):
        default_permissions = ()

    def __str__(self) -> str:
        return f"Clearing the database's files after erasure {self.pk}"
