from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from coverage.models import Action, Channel, Reach, Run
from coverage.models.citations import CitationsField


def in_half_a_year() -> datetime:
    return timezone.now() + timedelta(days=182)


class SavedAnswer(models.Model):
    """An answer that a person vouched for."""

    question = models.TextField()
    text = models.TextField("answer")
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, help_text="Who keeps it true."
    )
    audience = models.CharField(
        "used in", max_length=16, choices=Reach.choices_without(Reach.ORIGIN), default=Reach.TEAM
    )
    channel = models.ForeignKey(
        Channel,
        models.CASCADE,
        null=True,
        blank=True,
        help_text="Where it was asked. It stays in that channel's workspace. With none, it is used in every workspace.",
    )
    all_workspaces = models.BooleanField("also use it in other workspaces", default=False)
    expires_at = models.DateTimeField("expires", default=in_half_a_year, help_text="After this, Murph leaves it out.")
    # Its channel had no outsiders when it was saved. If they join, the answer is not for them.
    internal = models.BooleanField(default=True, editable=False)
    corrects = models.JSONField(default=list, editable=False, help_text="The sentences that it replaces.")
    unchecked = models.JSONField(
        default=list, editable=False, help_text="The sentences of its passages that nobody has called true or replaced."
    )
    rests_on = CitationsField(default=list, editable=False, help_text="The quotes that it was made from.")
    drawn_from = models.JSONField(default=list, editable=False, help_text="The documents whose limits it keeps.")
    stale = models.TextField(blank=True, editable=False, help_text="Why one of its quotes no longer stands.")
    checked_at = models.DateTimeField(default=timezone.now, editable=False)
    origin = models.ForeignKey(Action, models.SET_NULL, null=True, editable=False, related_name="saved_answers")
    saved_by = models.CharField(max_length=200, editable=False)
    changed_at = models.DateTimeField(auto_now=True, db_index=True)
    # Of the question, then of the answer.
    vectors = models.BinaryField(editable=False)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.CheckConstraint(
                condition=~models.Q(audience="channel", channel=None),
                name="answer_for_one_channel_names_it",
                violation_error_message="Choose the channel that this answer is for.",
            )
        ]

    def __str__(self) -> str:
        return f"Saved answer {self.pk}"

    @property
    def expired(self) -> bool:
        return self.expires_at <= timezone.now()


class Gap(models.Model):
    """Questions alike, none of which Murph could answer."""

    latest = models.ForeignKey(Run, models.CASCADE, related_name="+")
    asked = models.PositiveIntegerField(default=0)
    vector = models.BinaryField()

    class Meta:
        verbose_name = "knowledge gap"
        default_permissions = ["view", "delete"]
        indexes = [models.Index(fields=["-asked", "-latest"], name="gap_most_asked")]

    def __str__(self) -> str:
        return f"Gap {self.pk}"


class GapQuestion(models.Model):
    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="+")
    gap = models.ForeignKey(Gap, models.CASCADE, related_name="questions")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Run {self.pk}"
