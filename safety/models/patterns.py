from uuid import uuid4

from django.db import models
from django.utils import timezone

from safety.models.decisions import NAME_LENGTH, Screened


class Pattern(models.Model):
    """Words that together mark a harmful message."""

    class Status(models.TextChoices):
        PENDING = "PENDING_ORACLE", "Pending"
        ACTIVE = "ACTIVE", "Active"
        REJECTED = "REJECTED", "Rejected"
        DEPRECATED = "DEPRECATED", "Deprecated"

    class Origin(models.TextChoices):
        NOVEL = "HAIKU_NOVEL", "Drafted from a harmful message"
        MANUAL = "ZEUS_MANUAL", "Proposed through the API"
        AUDIT = "ORACLE_AUDIT", "Proposed by a reviewer"

    tokens = models.JSONField()
    arc_context = models.JSONField(default=list, blank=True)
    # The words behind `tokens` and `arc_context`, as they were typed.
    words = models.JSONField(default=list, blank=True)
    context_words = models.JSONField(default=list, blank=True)
    # Equal for two patterns that match the same messages.
    signature = models.CharField(max_length=64, db_index=True, editable=False)
    category = models.CharField(max_length=32)
    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING, db_index=True)
    origin = models.CharField(max_length=16, choices=Origin)
    source = models.ForeignKey(Screened, models.SET_NULL, null=True, blank=True, related_name="drafted")
    created_by = models.CharField(max_length=NAME_LENGTH)
    created_at = models.DateTimeField(default=timezone.now)
    decided_by = models.CharField(max_length=NAME_LENGTH, blank=True)
    decided_at = models.DateTimeField(null=True, blank=True)
    shadow_hits = models.ManyToManyField(Screened, blank=True, related_name="shadowed")

    class Meta:
        ordering = ["-id"]
        permissions = [("approve_pattern", "Can approve, reject and deprecate patterns")]
        constraints = [
            models.UniqueConstraint(
                fields=["signature"],
                condition=models.Q(status__in=["PENDING_ORACLE", "ACTIVE"]),
                name="one_live_pattern_per_signature",
            )
        ]

    def __str__(self) -> str:
        return f"Pattern {self.pk}"


class Precedent(models.Model):
    """A flagged message that a person has read and put in the knowledge base, as harmful or as a false alarm."""

    class Status(models.TextChoices):
        PENDING = "PENDING", "Pending"
        ACTIVE = "ACTIVE", "Active"
        FALSE_ALARM = "FALSE_ALARM", "False alarm"

    name = models.UUIDField(default=uuid4, unique=True, editable=False)
    screened = models.OneToOneField(Screened, models.PROTECT, related_name="precedent")
    pattern = models.ForeignKey(Pattern, models.SET_NULL, null=True, blank=True, related_name="precedents")
    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING)
    text = models.TextField()
    # Two: of the message alone, and of the message with those before it.
    vectors = models.BinaryField()
    added_by = models.CharField(max_length=NAME_LENGTH)
    added_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "knowledge base"

    def __str__(self) -> str:
        return f"Precedent {self.pk}"


class KnowledgeExport(models.Model):
    """The one row that says how far Bedrock has got with the precedents."""

    digest = models.CharField(max_length=64, blank=True)
    job = models.CharField(max_length=64, blank=True)
    complete = models.BooleanField(default=False)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.error or ("Bedrock holds every precedent." if self.complete else "Bedrock is taking in changes.")
