from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property

from coverage.models.actions import Post
from coverage.models.calendars import Calendar
from coverage.models.chat import KEY_LENGTH
from coverage.models.runs import Run
from integrations.channels import names
from integrations.models import Job


class Teammate(models.Model):
    """Someone in chat to whom Murph hands what it cannot answer. They need no account in the admin."""

    workspace = models.CharField(max_length=KEY_LENGTH)
    actor = models.CharField("person", max_length=KEY_LENGTH)
    hours = models.TextField("working hours")
    subjects = models.JSONField(default=list, blank=True)
    days_off = models.JSONField(default=list, blank=True)
    calendars = models.ManyToManyField(Calendar, blank=True, related_name="teammates")
    calendar_names = models.JSONField("names in calendars", default=list, blank=True)
    enabled = models.BooleanField("takes questions", default=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "actor"],
                name="one_teammate_per_person",
                violation_error_message="This person is already a teammate.",
            )
        ]

    def __str__(self) -> str:
        """Without the name, since this reaches the audit log, which erasure leaves."""
        return f"Teammate {self.pk}"

    @cached_property
    def name(self) -> str:
        return names.person(self.workspace, self.actor)


class Handoff(Job):
    """A question on its way to a person. Its row is the timer that moves it on."""

    class State(models.TextChoices):
        WAITING = "waiting"
        OFFERED = "offered"
        TAKEN = "taken"

    task = "coverage.tasks.move_handoff"

    run = models.ForeignKey(Run, models.CASCADE, related_name="+")
    # The first, and what its asker added in the thread while it was open.
    runs = models.ManyToManyField(Run, related_name="handoffs")
    # Only a teammate who is named for one of these may have it.
    topics = models.JSONField(default=list)
    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    teammate = models.ForeignKey(Teammate, models.SET_NULL, null=True, related_name="handoffs")
    # While it waits: when the next teammate starts work, if one does.
    next_start = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True, db_index=True)

    class Meta(Job.Meta):
        ordering = ["id"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"The handoff of run {self.run_id}"


class Offer(models.Model):
    """The one time that a teammate is asked to take a question."""

    handoff = models.ForeignKey(Handoff, models.CASCADE, related_name="offers")
    teammate = models.ForeignKey(Teammate, models.CASCADE, related_name="offers")
    post = models.OneToOneField(Post, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    until = models.DateTimeField()
    declined = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["handoff", "teammate"], name="one_offer_per_teammate")]

    def __str__(self) -> str:
        return f"Offer {self.pk}"
