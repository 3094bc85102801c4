from django.db import models

from coverage.models.chat import Channel
from integrations.channels.base import Audience
from integrations.sources.base import Place


class Reach(models.TextChoices):
    """In which channels of a workspace a memory note or a saved answer is used."""

    CHANNEL = "channel", "Its channel alone"
    ORIGIN = "origin", "Its channel, or the whole team if that channel is open to it"
    TEAM = "team", "Every internal channel"
    PUBLIC = "public", "Every channel, also those with outsiders"

    @classmethod
    def choices_without(cls, unused: "Reach") -> list[tuple[str, str]]:
        return [(each.value, each.label) for each in cls if each != unused]

    def includes(self, place: Place, home: Channel | None) -> bool:
        """`home` is the channel that the text came from."""
        if self == Reach.PUBLIC:
            return True
        if not place.audience.internal:
            return False
        if self == Reach.TEAM or (home and home.is_at(place)):
            return True
        return self == Reach.ORIGIN and (not home or home.audience == Audience.TEAM)
