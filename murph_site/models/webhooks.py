from django.db import models
from django.utils import timezone

from coverage.models import Run, Thread
from integrations.models import Job


class WebhookDelivery(Job):
    """One event on its way to one endpoint."""

    class State(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"

    task = "murph_site.tasks.deliver_webhook"

    endpoint = models.CharField(max_length=64)
    event = models.CharField(max_length=32)
    key = models.CharField("webhook id", max_length=64, help_text="The same on every try.")
    body = models.TextField(blank=True, help_text="Emptied once it is delivered.")
    # What the body quotes, so that it is erased with it.
    thread = models.ForeignKey(Thread, models.CASCADE, null=True, blank=True, related_name="+")
    run = models.ForeignKey(Run, models.CASCADE, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    state = models.CharField(max_length=16, choices=State, default=State.PENDING, db_index=True)
    tries = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta(Job.Meta):
        ordering = ["-id"]
        verbose_name_plural = "webhook deliveries"
        constraints = [models.UniqueConstraint(fields=["endpoint", "key"], name="one_delivery_per_event")]

    def __str__(self) -> str:
        return f"{self.event} for {self.endpoint}"
