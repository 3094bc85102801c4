from django.db import models

from coverage.models.chat import KEY_LENGTH, Channel, Thread
from coverage.models.reach import Reach

MEMORY_CHARACTERS = 2000


class Memory(models.Model):
    """A note that helps a model to understand questions and find evidence. It never supports a fact."""

    workspace = models.CharField(max_length=KEY_LENGTH, help_text="web, slack:TEAM_ID or discord:GUILD_ID")
    channel = models.ForeignKey(
        Channel, models.CASCADE, null=True, blank=True, related_name="memories", help_text="Where it came from, if any."
    )
    thread = models.ForeignKey(
        Thread, models.CASCADE, null=True, blank=True, related_name="memories", help_text="Keeps it to one thread."
    )
    text = models.TextField(max_length=MEMORY_CHARACTERS, help_text="What a name means here, or where to look.")
    reach = models.CharField(
        "used in", max_length=16, choices=Reach.choices_without(Reach.CHANNEL), default=Reach.ORIGIN
    )
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-updated_at"]
        verbose_name = "memory note"

    def __str__(self) -> str:
        """The note's name without its text, since this reaches the audit log."""
        return f"Note {self.pk}"
