from collections.abc import Iterable
from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property

from integrations.channels import names
from integrations.channels.base import Address, Audience
from integrations.sources.base import Place

KEY_LENGTH = 200
AUDIENCE_LIFETIME = timedelta(minutes=10)


class Channel(models.Model):
    workspace = models.CharField(max_length=KEY_LENGTH)
    key = models.CharField(max_length=KEY_LENGTH)
    name = models.CharField(max_length=KEY_LENGTH, blank=True)
    audience = models.CharField(max_length=16, choices=Audience, default=Audience.UNKNOWN)
    audience_checked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "key"], name="one_channel_per_key")]

    def __str__(self) -> str:
        return f"#{self.name}" if self.name else self._listed_name

    def with_workspace(self) -> str:
        """For a list in which two channels may have one name."""
        return f"{self} in {names.workspace(self.workspace)}"

    @cached_property
    def _listed_name(self) -> str:
        return names.channel(self.workspace, self.key)

    @property
    def audience_is_fresh(self) -> bool:
        return self.audience_checked_at is not None and timezone.now() - self.audience_checked_at < AUDIENCE_LIFETIME

    @property
    def place(self) -> Place:
        return Place(self.workspace, self.key, Audience(self.audience))

    def is_at(self, place: Place) -> bool:
        return (self.workspace, self.key) == (place.workspace, place.channel)


class Thread(models.Model):
    """With an empty key, the top level of a channel, where Murph posts notes."""

    channel = models.ForeignKey(Channel, models.CASCADE, related_name="threads", db_index=False)
    key = models.CharField(max_length=KEY_LENGTH)
    # Counts what people wrote, edited and deleted here. A decision holds only for the revision that it saw.
    revision = models.PositiveIntegerField(default=0)
    # Whether every message since the first is stored.
    whole = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["channel", "key"], name="one_thread_per_key")]

    def __str__(self) -> str:
        return self.key

    @property
    def address(self) -> Address:
        return Address(self.channel.workspace, self.channel.key, self.key)


class Message(models.Model):
    class Origin(models.TextChoices):
        THREAD = "thread"
        # Written at the top level, in answer to this thread.
        CHANNEL = "channel"
        # Feedback, which the platform has no message for.
        BUTTON = "button"

    channel = models.ForeignKey(Channel, models.CASCADE, related_name="messages", db_index=False)
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="messages")
    key = models.CharField(max_length=KEY_LENGTH)
    actor = models.CharField(max_length=KEY_LENGTH)
    text = models.TextField(blank=True)
    files = models.JSONField(default=list, blank=True, help_text="The names and places of its attachments.")
    replies_to = models.CharField(max_length=KEY_LENGTH, blank=True, help_text="The key of a message that it answers.")
    signature = models.TextField(blank=True, help_text="Under a reply: that Murph is a bot, and whom it covers for.")
    sent_at = models.DateTimeField(default=timezone.now)
    mentions_murph = models.BooleanField(default=False)
    from_bot = models.BooleanField(default=False)
    from_murph = models.BooleanField(default=False)
    origin = models.CharField(max_length=16, choices=Origin, default=Origin.THREAD)
    deleted = models.BooleanField(default=False)
    skip_reason = models.CharField(max_length=200, blank=True, help_text="Why it started no run.")

    class Meta:
        ordering = ["sent_at", "id"]
        constraints = [models.UniqueConstraint(fields=["channel", "key"], name="one_message_per_key")]
        indexes = [models.Index(fields=["actor", "sent_at"], name="message_by_actor")]

    def __str__(self) -> str:
        return f"{self.actor}: {self.text[:60]}"

    @cached_property
    def author(self) -> str:
        """Its writer's name, or else their id."""
        return names.person(self.channel.workspace, self.actor)


def name_authors(messages: Iterable[Message]) -> list[Message]:
    """Looks every `author` up at once, for a page. Each message must come with its channel."""
    listed = list(messages)
    found = names.people({(each.channel.workspace, each.actor) for each in listed})
    for each in listed:
        each.author = found[each.channel.workspace, each.actor]
    return listed
