from django.db import models
from django.utils import timezone


class SlackUser(models.Model):
    team = models.CharField(max_length=32)
    key = models.CharField(max_length=32)
    guest = models.BooleanField()
    checked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["team", "key"], name="one_slack_user_per_key")]

    def __str__(self) -> str:
        return self.key
