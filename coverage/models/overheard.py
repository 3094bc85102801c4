from django.db import models

from coverage.models.chat import Message
from integrations.models import Job


class Overheard(Job):
    """The timer of a question that was not put to Murph, and that it takes up if nobody answers."""

    task = "coverage.tasks.take_up_question"

    message = models.OneToOneField(Message, models.CASCADE, related_name="+")

    class Meta(Job.Meta):
        default_permissions = ()

    def __str__(self) -> str:
        return f"The wait for an answer to message {self.message_id}"
