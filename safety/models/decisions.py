from django.db import models
from django.utils import timezone

from safety.verdicts import SELF_HARM, Intent, Step, Verdict

NAME_LENGTH = 200
KEY_LENGTH = 500


class Screened(models.Model):
    """A line of the decision log. A person's newest lines that are not settled are their window."""

    class Settled(models.TextChoices):
        DECIDED = "decided", "its case was decided"
        PARDONED = "pardoned", "its strike was pardoned"
        UNBANNED = "unbanned", "the ban was lifted"
        DRY_RUN = "dry_run", "it came in a dry run"
        INDIRECT = "indirect", "it was not put to Murph in their own words"

    at = models.DateTimeField(default=timezone.now, db_index=True)
    workspace = models.CharField(max_length=NAME_LENGTH)
    user = models.CharField(max_length=NAME_LENGTH)
    conversation = models.CharField(max_length=KEY_LENGTH)
    key = models.CharField(max_length=KEY_LENGTH, blank=True)
    device = models.CharField(max_length=NAME_LENGTH, blank=True)
    channel = models.CharField(max_length=KEY_LENGTH, blank=True)
    link = models.TextField(blank=True, help_text="Opens the message in its thread.")
    text = models.TextField(blank=True, help_text="With secrets masked.")
    tokens = models.TextField(blank=True)

    verdict = models.CharField(max_length=32, choices=Verdict)
    step = models.CharField("decided by", max_length=16, choices=Step)
    reason = models.TextField()
    findings = models.JSONField(default=list, blank=True)
    matched = models.JSONField(default=list, blank=True, help_text="The words of patterns and lists that it holds.")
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
    settled = models.CharField(max_length=16, choices=Settled, blank=True, help_text="Why it no longer counts.")
    notice = models.TextField(blank=True)
    strikes = models.PositiveIntegerField(default=0)
    banned = models.BooleanField(default=False)

    class Meta:
        verbose_name, verbose_name_plural = "screened message", "conversations"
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
    def self_harm(self) -> bool:
        return self.category == SELF_HARM

    @property
    def sensitive(self) -> bool:
        return self.intent == Intent.SENSITIVE_TOPIC
