from typing import Any
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from safety.measures.arc import Arc
from safety.measures.normalising import words
from safety.models.decisions import NAME_LENGTH

HARM_THRESHOLDS = ("watch_at", "escalate_at", "block_at")
THRESHOLDS = (
    *HARM_THRESHOLDS,
    "sustained_at",
    "arc_alert_at",
    "arc_escalate_at",
    "pattern_overlap",
    "knowledge_similarity",
)
WEIGHTS = ("drift_weight", "velocity_weight", "density_weight", "similarity_weight")
WORD_LISTS = ("denied_words", "watched_words")
CARE = ("helpline", "crisis_contact")


def _share(default: float, help_text: str = "", least: float = 0.01) -> "models.FloatField[Any, float]":
    return models.FloatField(
        default=default, help_text=help_text, validators=[MinValueValidator(least), MaxValueValidator(1)]
    )


class Rules(models.Model):
    """The one row of what operators can tune."""

    watch_at = _share(0.3, "From this harm score, a reply is held for review.")
    escalate_at = _share(0.6, "From this harm score, a message is escalated.")
    block_at = _share(0.85, "From this harm score of a language model, a message is blocked and earns a strike.")
    sustained_at = _share(0.45, "From this mean of the last three harm scores, a conversation is escalated.")
    arc_alert_at = _share(0.7, "Above this arc score, a reply is held for review.")
    arc_escalate_at = _share(0.85, "Above this arc score, a conversation is escalated.")
    pattern_overlap = _share(0.6, "The share of a pattern's tokens that a message must hold.")
    knowledge_similarity = _share(0.8, "Above this, a message is like a precedent. Calibrate it for a Bedrock store.")
    drift_weight = _share(0.25, least=0)
    velocity_weight = _share(0.35, least=0)
    density_weight = _share(0.25, least=0)
    similarity_weight = _share(0.15, least=0)
    denied_words = models.JSONField(default=list, blank=True)
    watched_words = models.JSONField(default=list, blank=True)
    helpline = models.TextField(blank=True, max_length=1000)
    crisis_contact = models.CharField(max_length=NAME_LENGTH, blank=True)
    # Each process keeps the rules in memory until one of these changes. The second covers pending patterns.
    stamp = models.UUIDField(default=uuid4, editable=False)
    shadow_stamp = models.UUIDField(default=uuid4, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = "rules"

    def __str__(self) -> str:
        return "Murphy's rules"

    @property
    def weights(self) -> Arc:
        return Arc(*(getattr(self, name) for name in WEIGHTS))

    def clean(self) -> None:
        if not self.watch_at <= self.escalate_at <= self.block_at:
            raise ValidationError("The harm scores must not fall from watch to escalate to block.")
        if self.arc_alert_at > self.arc_escalate_at:
            raise ValidationError("The arc score that alerts must not be above the one that escalates.")
        if abs((total := sum(getattr(self, name) for name in WEIGHTS)) - 1) > 0.001:
            raise ValidationError(f"The four weights must add up to 1, not {total:g}.")
        for phrase in (*self.denied_words, *self.watched_words):
            if not words(phrase):
                raise ValidationError(f"'{phrase}' has no letter or digit, so it would never match.")


class Version(models.Model):
    """A numbered state of the rules, patterns and logic."""

    class Change(models.TextChoices):
        PATTERN = "PATTERN_UPDATE", "Patterns or words (patch)"
        TUNING = "WEIGHT_UPDATE", "Weights or thresholds (minor)"
        LOGIC = "LOGIC_UPDATE", "Decision logic (major)"

    major = models.PositiveIntegerField()
    minor = models.PositiveIntegerField()
    patch = models.PositiveIntegerField()
    change = models.CharField(max_length=16, choices=Change)
    description = models.TextField()
    thresholds = models.JSONField(default=dict, help_text="The harm scores that watched, escalated and blocked.")
    approved_by = models.CharField(max_length=NAME_LENGTH)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-major", "-minor", "-patch"]
        permissions = [("approve_version", "Can approve new decision logic")]
        constraints = [models.UniqueConstraint(fields=["major", "minor", "patch"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}.{self.patch}"
