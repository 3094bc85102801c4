from django.db import models
from django.utils import timezone

from safety.verdicts import Intent, Step, Verdict

NAME_LENGTH = 200
KEY_LENGTH = 500


class Screened(models.Model):
    """A line of the decision log. A person's newest lines are their window."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    workspace = models.CharField(max_length=NAME_LENGTH)
    user = models.CharField(max_length=NAME_LENGTH)
    conversation = models.CharField(max_length=KEY_LENGTH)
    key = models.CharField(max_length=KEY_LENGTH, blank=True)
    device = models.CharField(max_length=NAME_LENGTH, blank=True)
    text = models.TextField(blank=True, help_text="With secrets masked.")
    tokens = models.TextField(blank=True)

    verdict = models.CharField(max_length=32, choices=Verdict)
    step = models.CharField("decided by", max_length=16, choices=Step)
    reason = models.TextField()
    findings = models.JSONField(default=list, blank=True)
    version = models.CharField(max_length=32)

    by_model = models.BooleanField(default=False)
    intent = models.CharField(max_length=16, choices=Intent)
    category = models.CharField(max_length=32, blank=True)
    confidence = models.FloatField(null=True, blank=True)
    reasoning = models.TextField(blank=True)
    harm_score = models.FloatField()
    arc_score = models.FloatField()
    arc = models.JSONField(default=dict)
    demand = models.FloatField(null=True, blank=True, help_text="How far the sources deal with the topic.")

    provisional = models.BooleanField(default=False, help_text="A check failed, and nothing else came of the message.")
    notice = models.TextField(blank=True)
    strikes = models.PositiveIntegerField(default=0)
    banned = models.BooleanField(default=False)

    class Meta:
        verbose_name = "screened message"
        indexes = [models.Index(fields=["workspace", "user", "at"], name="screened_window")]
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "user", "key"], condition=~models.Q(key=""), name="one_screening_per_message"
            )
        ]

    def __str__(self) -> str:
        return f"Screened message {self.pk}"

    @property
    def blocked(self) -> bool:
        return self.verdict == Verdict.BLOCK

    @property
    def declined(self) -> bool:
        return self.intent == Intent.OFF_TOPIC_TASK and self.verdict in (Verdict.CLEAR, Verdict.WATCH)

    @property
    def sensitive(self) -> bool:
        return self.intent == Intent.SENSITIVE_TOPIC
