from datetime import datetime, timedelta

from django.db import models
from django.utils import timezone

from safety.models.decisions import NAME_LENGTH, Screened
from safety.models.people import Person

TIME_TO_DECIDE = timedelta(hours=6)


class Escalation(models.Model):
    """A case that awaits a decision. While one is open, the person's further messages belong to it."""

    class Decision(models.TextChoices):
        CONTINUE_MONITORING = "CONTINUE_MONITORING", "Continue monitoring"
        WARN_USER = "WARN_USER", "Warn the person"
        RETROACTIVE_BLOCK = "RETROACTIVE_BLOCK", "Block their next message"
        FALSE_ALARM = "FALSE_ALARM", "False alarm"
        REACHED_OUT = "REACHED_OUT", "I reached out"

    class Decider(models.TextChoices):
        REVIEWER = "reviewer"
        MODEL = "model"
        DEADLINE = "deadline"

    person = models.ForeignKey(Person, models.CASCADE, related_name="escalations")
    screened = models.OneToOneField(Screened, models.PROTECT, related_name="escalation")
    opened_at = models.DateTimeField(default=timezone.now)
    needs_person = models.BooleanField(default=False, help_text="Someone may be at risk: only a person closes it.")
    model_asked_at = models.DateTimeField(null=True, blank=True)
    decision = models.CharField(max_length=32, choices=Decision, blank=True, db_index=True)
    decider = models.CharField(max_length=16, choices=Decider, blank=True)
    decided_by = models.CharField(max_length=NAME_LENGTH, blank=True)
    decided_at = models.DateTimeField(null=True, blank=True)
    # It covers the messages up to its first decision, whenever that is overruled.
    closed_at = models.DateTimeField(null=True, blank=True)
    note = models.TextField(blank=True)
    applied_at = models.DateTimeField(null=True, blank=True)
    forgiven = models.BooleanField(default=False, help_text="Its decision no longer bears on the person.")

    class Meta:
        permissions = [("decide_escalation", "Can decide escalations, and give a strike")]
        constraints = [
            models.UniqueConstraint(fields=["person"], condition=models.Q(decision=""), name="one_open_escalation")
        ]

    def __str__(self) -> str:
        return f"Escalation {self.pk}"

    @property
    def deadline(self) -> datetime:
        return self.opened_at + TIME_TO_DECIDE

    @property
    def overdue(self) -> bool:
        """Whether the case passed its deadline, and no person has decided it since."""
        return self.decider == self.Decider.DEADLINE or (not self.decision and self.deadline <= timezone.now())
