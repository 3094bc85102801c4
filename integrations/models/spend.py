from django.db import models
from django.utils import timezone


class Spend(models.Model):
    """One call to a language model."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    purpose = models.CharField(max_length=32)
    model = models.CharField(max_length=200)
    input_tokens = models.PositiveIntegerField()
    output_tokens = models.PositiveIntegerField()
    cost = models.FloatField(null=True, help_text="US dollars; empty where the model's prices are not known.")

    def __str__(self) -> str:
        return f"{self.purpose} on {self.model}"
