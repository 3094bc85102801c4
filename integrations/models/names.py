from django.db import models
from django.utils import timezone

from integrations.models.jobs import Job

NAME_CHARACTERS = 100


class ChatName(models.Model):
    """What a workspace, a channel or a person is called. People choose these, so they authorise nothing."""

    class Kind(models.TextChoices):
        WORKSPACE = "workspace"
        CHANNEL = "channel"
        PERSON = "person"

    workspace = models.CharField(max_length=200)
    kind = models.CharField(max_length=16, choices=Kind)
    key = models.CharField(max_length=200)
    name = models.CharField(max_length=NAME_CHARACTERS, blank=True)
    # Each of its names, without case or accents, between line breaks.
    spellings = models.TextField(blank=True)
    # A private channel's name is not put into what people write elsewhere.
    private = models.BooleanField(default=False)
    # The row of an erased person stays, empty, so that the platform's list of members does not bring the name back.
    erased = models.BooleanField(default=False)
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["workspace", "kind", "key"], name="one_chat_name_per_key")]

    def __str__(self) -> str:
        return self.name or self.key


class Listing(Job):
    """How far a workspace's people and channels have been listed."""

    task = "integrations.tasks.list_workspace"

    workspace = models.CharField(max_length=200, unique=True)
    cursor = models.TextField(blank=True)
    started_at = models.DateTimeField(default=timezone.now)
    # When the last listing that reached its end began.
    listed_at = models.DateTimeField(null=True, blank=True)
    error = models.TextField(blank=True)
    failed_at = models.DateTimeField(null=True, blank=True)

    class Meta(Job.Meta):
        default_permissions = ()

    def __str__(self) -> str:
        return f"Listing of {self.workspace}"
