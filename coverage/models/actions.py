from uuid import uuid4

from django.db import models
from django.utils import timezone

from coverage.models.chat import KEY_LENGTH, Thread
from coverage.models.citations import Citation, CitationsField
from coverage.models.runs import Run
from integrations.models import Job


class ActionKind(models.TextChoices):
    REPLY = "reply"
    ASK = "ask"
    REDIRECT = "redirect"
    DEFER = "defer"
    REMIND = "remind"
    ABSTAIN = "abstain"


class Action(models.Model):
    """What a run proposed, and what became of it."""

    class State(models.TextChoices):
        WITHHELD = "withheld"
        QUEUED = "queued"
        RELEASED = "released"
        SENT = "sent"
        REJECTED = "rejected"
        RETIRED = "retired"

    run = models.OneToOneField(Run, models.CASCADE, related_name="action")
    kind = models.CharField(max_length=16, choices=ActionKind)
    text = models.TextField(blank=True)
    citations: "models.Field[list[Citation], list[Citation]]" = CitationsField(default=list, blank=True)
    internal = models.BooleanField(default=False, help_text="It was drafted from what outsiders may not see.")
    state = models.CharField(max_length=16, choices=State, db_index=True)
    reason = models.TextField(blank=True, help_text="Why it is in this state.")
    revision = models.PositiveIntegerField(default=1)
    thread_revision = models.PositiveIntegerField(help_text="The thread as its drafter or its reviewer saw it.")
    approved_by = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"The {self.kind} of run {self.run_id}"

    @property
    def version(self) -> int:
        """Rises when the draft changes, and when a person writes or edits in its thread."""
        return self.revision + self.run.thread.revision


class Post(Job):
    """Something to say in a chat: an action, a note of Murph's own, or a change to an earlier post."""

    class State(models.TextChoices):
        PENDING = "pending"
        # The platform may have it. Look for the marker before posting again.
        SENDING = "sending"
        # The marker was not there at first. A slow platform may still take the post, so look once more.
        MISSING = "missing"
        SENT = "sent"

    task = "coverage.tasks.deliver_post"

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="posts")
    action = models.OneToOneField(Action, models.CASCADE, null=True, blank=True, related_name="post")
    # With no note, it retracts that post.
    amends = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="amendments")
    # A note that quotes a run is erased with it.
    about = models.ForeignKey(Run, models.CASCADE, null=True, blank=True, related_name="notes")
    note = models.TextField(blank=True)
    links = models.JSONField(default=list, blank=True)
    buttons = models.JSONField(default=list, blank=True)
    internal = models.BooleanField(default=False, help_text="The note holds what outsiders may not see.")
    drawn_from = models.JSONField(default=list, blank=True, help_text="The source and key of what the note draws on.")
    once = models.CharField(max_length=2 * KEY_LENGTH, blank=True, help_text="Names a note that must not be repeated.")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, blank=True, help_text="After this it is no longer posted.")
    private_to = models.CharField(max_length=KEY_LENGTH, blank=True)
    marker = models.UUIDField(default=uuid4, editable=False)
    state = models.CharField(max_length=16, choices=State, default=State.PENDING)
    key = models.CharField(max_length=KEY_LENGTH, blank=True, help_text="The platform's id for the message.")
    error = models.TextField(blank=True)

    class Meta(Job.Meta):
        indexes = [*Job.Meta.indexes, models.Index(fields=["id"], condition=~models.Q(error=""), name="post_failed")]
        constraints = [
            models.UniqueConstraint(fields=["once", "thread"], condition=~models.Q(once=""), name="one_note_per_name")
        ]

    def __str__(self) -> str:
        return f"Post {self.pk}"

    @classmethod
    def revive(cls, pk: int) -> None:
        cls.objects.filter(pk=pk).update(error="")
        super().revive(pk)

    @property
    def unsure(self) -> bool:
        return self.state in (Post.State.SENDING, Post.State.MISSING)

    def log_fields(self) -> dict[str, int]:
        run = self.action.run_id if self.action else self.about_id
        return super().log_fields() | ({"run": run} if run else {})
