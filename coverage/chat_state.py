"""Asks a platform for what the stored events cannot tell."""

import logging
from datetime import timedelta

from django.utils import timezone

from coverage import gateway
from coverage.models import Channel, Thread
from integrations.channels.base import Audience, ChatMessage, MessageChanged, Platform, Readable
from integrations.database import write
from integrations.errors import ServiceError
from integrations.sources.base import Place

logger = logging.getLogger(__name__)

AUDIENCE_LIFETIME = timedelta(minutes=10)


def place(channel: Channel, platform: Platform) -> Place:
    """The channel with its audience, which is unknown if the check fails."""
    checked = channel.audience_checked_at
    if not isinstance(platform, Readable):
        # Only its events can say that a channel has outsiders.
        return channel.place if checked else Place(channel.workspace, channel.key, Audience.TEAM)
    if checked and timezone.now() - checked < AUDIENCE_LIFETIME:
        return channel.place
    try:
        info = platform.describe(channel.workspace, channel.key)
    except ServiceError as error:
        logger.warning("Could not check who reads %s: %s", channel, error)
        return Place(channel.workspace, channel.key, Audience.UNKNOWN)
    with write():
        # An event that arrived during the check knows better.
        unchanged = Channel.objects.filter(pk=channel.pk, audience=channel.audience, audience_checked_at=checked)
        unchanged.update(name=info.name, audience=info.audience, audience_checked_at=timezone.now())
    channel.refresh_from_db()
    return channel.place


def reread(thread: Thread, platform: Platform) -> list[ChatMessage]:
    """Read a thread from its platform, and take in whatever events were missed."""
    if not isinstance(platform, Readable):
        return []
    address = thread.address
    stored = dict(thread.messages.filter(deleted=False, from_murph=False).values_list("key", "text"))
    found = platform.read_thread(address)
    texts = {message.key: message.text for message in found}
    for key, text in stored.items():
        if texts.get(key) != text:
            gateway.receive(MessageChanged(address.workspace, address.channel, key, texts.get(key)))
    for message in found:
        if message.key not in stored and not message.from_murph:
            gateway.receive(message)
    with write():
        Thread.objects.filter(pk=thread.pk).update(whole=True)
    thread.refresh_from_db(fields=["revision", "whole"])
    return found
