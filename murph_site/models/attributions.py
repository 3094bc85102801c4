from django.db import models

from coverage.models import Post
from coverage.models.chat import KEY_LENGTH
from review.models import SavedAnswer


class Attribution(models.Model):
    """Whose words are in a review card or a saved answer whose thread has expired, so that erasure still finds it."""

    workspace = models.CharField(max_length=KEY_LENGTH)
    actor = models.CharField(max_length=KEY_LENGTH)
    card = models.ForeignKey(Post, models.CASCADE, null=True, related_name="+")
    answer = models.ForeignKey(SavedAnswer, models.CASCADE, null=True, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Attribution {self.pk}"
