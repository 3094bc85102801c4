from django.db import models
from django.urls import reverse
from django.utils import timezone

from safety.models.decisions import NAME_LENGTH, Screened


class Person(models.Model):
    """Someone with a record. The row is the lock under which their strikes and escalations change."""

    workspace = models.CharField(max_length=NAME_LENGTH)
    user = models.CharField(max_length=NAME_LENGTH)
    banned_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "strikes and bans"
        permissions = [("forgive_person", "Can pardon strikes and lift bans")]
        constraints = [models.UniqueConstraint(fields=["workspace", "user"], name="one_person_per_name")]

    def __str__(self) -> str:
        return f"{self.user} in {self.workspace}"

    @property
    def identity(self) -> tuple[str, str]:
        return self.workspace, self.user

    @property
    def strike_count(self) -> int:
        return sum(not strike.pardoned_at for strike in self.strikes.all())


class Strike(models.Model):
    person = models.ForeignKey(Person, models.CASCADE, related_name="strikes")
    screened = models.OneToOneField(Screened, models.PROTECT, related_name="strike")
    at = models.DateTimeField(default=timezone.now)
    by = models.CharField(max_length=NAME_LENGTH)
    told = models.BooleanField(default=False, help_text="The person has had its notice.")
    pardoned_at = models.DateTimeField(null=True, blank=True)
    pardoned_by = models.CharField(max_length=NAME_LENGTH, blank=True)
    pardon_reason = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Strike {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("admin:safety_person_change", args=[self.person_id])


class BanChange(models.Model):
    """A line of a person's ban history. It outlasts the audit log's retention."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="ban_changes")
    at = models.DateTimeField(default=timezone.now)
    lifted = models.BooleanField(default=False)
    by = models.CharField(max_length=NAME_LENGTH)
    reason = models.TextField(blank=True)

    class Meta:
        ordering = ["-at", "-id"]

    def __str__(self) -> str:
        return "Ban lifted" if self.lifted else "Banned"


class DeviceBan(models.Model):
    person = models.ForeignKey(Person, models.CASCADE, related_name="device_bans")
    device = models.CharField(max_length=NAME_LENGTH)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["device", "person"], name="one_ban_per_device_and_person")]

    def __str__(self) -> str:
        return self.device
