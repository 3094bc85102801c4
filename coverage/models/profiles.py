from typing import Any
from uuid import uuid4

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone


class Mode(models.TextChoices):
    """How freely Murph replies, from least autonomy to most."""

    DRY_RUN = "dry_run", "Dry run"
    MANUAL_REVIEW = "manual_review", "Review every reply"
    AUTO_SEND_LOW_RISK = "auto_send_low_risk", "Send low-risk replies"


class ProfileQuerySet(models.QuerySet["Profile"]):
    def update(self, **fields: Any) -> int:
        return super().update(**fields | {"stamp": uuid4().hex})


class Profile(models.Model):
    name = models.SlugField(max_length=64, unique=True)
    description = models.TextField(blank=True)
    mode = models.CharField(max_length=32, choices=Mode, default=Mode.MANUAL_REVIEW)
    blocked_topics = models.JSONField(default=list, blank=True, help_text="Murph abstains on these.")
    queued_topics = models.JSONField(default=list, blank=True, help_text="A person reviews replies on these.")
    blocked_actions = models.JSONField(default=list, blank=True, help_text="Murph abstains rather than do these.")
    confidence_floor = models.FloatField(
        default=0.8,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
        help_text="A draft below this confidence is reviewed.",
    )
    notes = models.TextField(blank=True, help_text="Guidance that reaches the model.")
    holding_note = models.BooleanField(default=True, help_text="Tell the asker when their question waits for a person.")
    rules = models.JSONField(default=list, blank=True)
    # New at each change, so that a process can tell whether the policy that it built still holds.
    stamp = models.CharField(max_length=32, editable=False)

    objects = ProfileQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        verbose_name = "policy profile"

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        self.stamp = uuid4().hex
        if fields := options.get("update_fields"):
            options["update_fields"] = [*fields, "stamp"]
        super().save(**options)


class ProfileVersion(models.Model):
    """A profile as it stood after a change."""

    profile = models.ForeignKey(Profile, models.CASCADE, related_name="versions")
    at = models.DateTimeField(default=timezone.now)
    by = models.CharField(max_length=200)
    terms = models.JSONField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Version {self.pk}"
