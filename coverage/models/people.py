from django.conf import settings
from django.db import models
from django.utils import timezone

from coverage.models.actions import Post
from coverage.models.chat import KEY_LENGTH
from coverage.models.runs import Run
from integrations.channels import names
from integrations.models import Job


class ChatAccount(models.Model):
    """Lets a chat user act with a Django user's permissions, so only those who may change users can add one."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="chat_accounts")
    workspace = models.CharField(max_length=KEY_LENGTH, help_text="slack:TEAM_ID or discord:GUILD_ID")
    actor = models.CharField("chat user id", max_length=KEY_LENGTH, help_text="/murph whoami shows both.")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["workspace", "actor"], name="one_user_per_chat_account")]

    def __str__(self) -> str:
        return f"{names.person(self.workspace, self.actor)} in {names.workspace(self.workspace)}"


class Feedback(models.Model):
    class Kind(models.TextChoices):
        HELPFUL = "helpful", "Helpful"
        WRONG = "wrong", "Wrong"
        NEEDS_PERSON = "needs_person", "Need a person"

    run = models.ForeignKey(Run, models.CASCADE, related_name="feedback")
    actor = models.CharField(max_length=KEY_LENGTH)
    kind = models.CharField(max_length=16, choices=Kind)
    at = models.DateTimeField(default=timezone.now)
    follow_up = models.ForeignKey(Run, models.SET_NULL, null=True, blank=True, related_name="complaints")

    class Meta:
        ordering = ["id"]
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["run", "actor"], name="one_feedback_per_person")]

    def __str__(self) -> str:
        return f"{self.actor}: {self.get_kind_display()}"


class Alert(Job):
    """A warning for one operator."""

    task = "coverage.tasks.raise_alert"

    key = models.CharField(max_length=KEY_LENGTH, db_index=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)
    post = models.ForeignKey(Post, models.SET_NULL, null=True, blank=True, related_name="+")
    result = models.TextField(blank=True)

    class Meta(Job.Meta):
        ordering = ["-id"]
        default_permissions = ["view"]

    def __str__(self) -> str:
        return self.text[:80]
