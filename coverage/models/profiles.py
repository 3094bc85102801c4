from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models


class Mode(models.TextChoices):
    """From least autonomy to most."""

    DRY_RUN = "dry_run", "Dry run"
    MANUAL_REVIEW = "manual_review", "Review every reply"
    AUTO_SEND_LOW_RISK = "auto_send_low_risk", "Send low-risk replies"


class Profile(models.Model):
    name = models.SlugField(max_length=64, unique=True)
    description = models.TextField(blank=True)
    mode = models.CharField(max_length=32, choices=Mode, default=Mode.MANUAL_REVIEW)
    blocked_topics = models.JSONField(default=list, blank=True, help_text="Murph abstains on these.")
    queued_topics = models.JSONField(default=list, blank=True, help_text="A person reviews replies on these.")
    confidence_floor = models.FloatField(
        default=0.7,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
        help_text="A draft below this confidence is reviewed.",
    )
    notes = models.TextField(blank=True, help_text="Guidance that reaches the model.")

    class Meta:
        ordering = ["name"]
        verbose_name = "policy profile"

    def __str__(self) -> str:
        return self.name
