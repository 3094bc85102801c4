from django.db import models
from django.utils import timezone

NAME_CHARACTERS = 100


class ChatName(models.Model):
    """What a workspace, a channel or a person is called. People choose these, so they authorise nothing."""

    class Kind(models.TextChoices):
        WORKSPACE = "workspace"
        CHANNEL = "channel"
        PERSON = "person"
        GROUP = "group"

    workspace = models.CharField(max_length=200)
    kind = models.CharField(max_length=16, choices=Kind)
    key = models.CharField(max_length=200)
    name = models.CharField(max_length=NAME_CHARACTERS, blank=True)
    # Each of its names, without case or accents, between line breaks.
    spellings = models.TextField(blank=True)
    # The row of an erased person stays, empty, so that the platform's list of members does not bring the name back.
    erased = models.BooleanField(default=False)
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["workspace", "kind", "key"], name="one_chat_name_per_key")]

    def __str__(self) -> str:
        return self.name or self.key
