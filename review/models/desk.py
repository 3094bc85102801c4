from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from coverage.models import Action
from integrations.models import Job

UNDO = timedelta(seconds=5)


class DeskItem(Job):
    """What the desk knows of a queued action. As a job, it is a decision that can still be undone."""

    class Order(models.TextChoices):
        APPROVE = "approve", "Sending"
        REJECT = "reject", "Rejecting"
        RETIRE = "retire", "Retiring"
        REDRAFT = "redraft", "Redrafting"

    task = "review.tasks.carry_out"

    action = models.OneToOneField(Action, models.CASCADE, primary_key=True, related_name="desk_item")
    assignee = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    held_by = models.CharField(max_length=200, blank=True, help_text="Who has it open.")
    held_until = models.DateTimeField(default=timezone.now)

    vector = models.BinaryField(null=True)
    group = models.BigIntegerField(null=True, help_text="The first waiting action with a question like this one.")
    checked_at = models.DateTimeField(null=True, help_text="When its thread and evidence were last read again.")
    next_check_at = models.DateTimeField(default=timezone.now)

    order = models.CharField(max_length=16, choices=Order, blank=True)
    ordered_by = models.CharField(max_length=200, blank=True)
    ordered_at = models.DateTimeField(default=timezone.now)
    version = models.PositiveIntegerField(default=0)
    text = models.TextField(blank=True, help_text="The reviewer's edit. It outlives an undo and a refusal.")
    remember = models.BooleanField(default=False)
    replaces = models.JSONField(default=dict, blank=True)
    refusal = models.TextField(blank=True, help_text="Why the last order was not carried out.")

    class Meta(Job.Meta):
        default_permissions = ()

    def __str__(self) -> str:
        return f"Desk item {self.pk}"

    @property
    def holder(self) -> str:
        return self.held_by if self.held_until > timezone.now() else ""

    @property
    def seconds_left(self) -> float:
        return max(round((self.ordered_at + UNDO - timezone.now()).total_seconds(), 1), 0)
