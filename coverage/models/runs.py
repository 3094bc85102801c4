from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

from django.db import models
from django.utils import timezone

from coverage.models.chat import Channel, Message, Thread, name_authors
from coverage.models.sessions import Session
from integrations.models import Job
from integrations.text import pointing

if TYPE_CHECKING:
    from coverage.models.teammates import Handoff


class Outcome(models.TextChoices):
    SENT = "sent"
    QUEUED = "queued"
    ABSTAINED = "abstained"
    BLOCKED = "blocked"
    FAILED = "failed"


class WayIn(models.TextChoices):
    MENTION = "mention", "It was put to Murph"
    AWAY = "away", "It mentions the person who is away"
    OVERHEARD = "overheard", "Nobody had answered it"


class Run(Job):
    """The handling of one message."""

    task = "coverage.tasks.handle_run"

    message = models.OneToOneField(Message, models.CASCADE, related_name="run")
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="runs")
    session = models.ForeignKey(Session, models.PROTECT, related_name="runs")
    superseded_by = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="supersedes")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    outcome = models.CharField(max_length=16, choices=Outcome, blank=True, db_index=True)
    gate = models.CharField(max_length=32, blank=True, help_text="What decided the outcome.")
    reason = models.TextField(blank=True)
    verdict = models.CharField(max_length=32, blank=True)
    retrieved = models.JSONField(default=list, blank=True)
    suggested = models.JSONField(default=list, blank=True, help_text="The sections that the asker's note links.")
    way_in = models.CharField(max_length=16, choices=WayIn, default=WayIn.MENTION)
    # All that the gates read, so that a send can be rechecked and a policy replayed.
    case = models.JSONField(null=True, blank=True)
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    cost = models.FloatField(default=0, help_text="US dollars")

    class Meta(Job.Meta):
        ordering = ["-id"]
        indexes = [*Job.Meta.indexes, models.Index(fields=["outcome", "created_at"], name="run_outcomes_by_day")]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    @property
    def handoff(self) -> "Handoff | None":
        """The run's newest handoff. For many runs, prefetch `handoffs__teammate`."""
        return max(self.handoffs.all(), key=lambda handoff: handoff.pk, default=None)

    @property
    def handed_to(self) -> str | None:
        return handoff.teammate.actor if (handoff := self.handoff) and handoff.teammate else None

    @property
    def question(self) -> str:
        """The text of the run's message, or the one that a message such as "^" points at."""
        text = self.message.text
        is_call = not self.message.deleted and pointing.only_calls(text)
        return str(self.case["question"]) if is_call and self.case else text

    @classmethod
    def ready(cls) -> models.QuerySet[Self]:
        """The runs that may start: one at a time in a thread, in order."""
        earlier = Run.objects.filter(thread=models.OuterRef("thread"), pk__lt=models.OuterRef("pk"), outcome="")
        return super().ready().filter(~models.Exists(earlier))


def name_askers(runs: Iterable[Run]) -> list[Run]:
    """Looks every `message.author` up at once, for a page. Each run must come with its message, thread and channel."""
    channels: dict[int, Channel] = {}  # One object for each, so that its name is looked up once.
    for run in (listed := list(runs)):
        run.message.channel = run.thread.channel = channels.setdefault(run.thread.channel_id, run.thread.channel)
    name_authors(run.message for run in listed)
    return listed


class RunEvent(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="events")
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=32)
    details = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["at", "id"]

    def __str__(self) -> str:
        return self.kind
