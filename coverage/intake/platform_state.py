"""Asks a platform for what the stored events cannot tell."""

import logging
from contextlib import suppress
from dataclasses import replace

from django.utils import timezone

from coverage.models import Channel, Message
from integrations.channels.base import Audience, Marked, Personal, Platform, Readable
from integrations.db.database import write
from integrations.errors import ServiceError
from integrations.runtime import runtime
from integrations.sources.base import Place

logger = logging.getLogger(__name__)


def place(channel: Channel, platform: Platform, *, afresh: bool = False) -> Place:
    """The channel with its audience, which is unknown if the check fails."""
    try:
        return checked_place(channel, platform, afresh=afresh)
    except ServiceError as error:
        logger.warning("Could not check who reads %s: %s", channel, error)
        return Place(channel.workspace, channel.key, Audience.UNKNOWN)


def checked_place(channel: Channel, platform: Platform, *, afresh: bool = False) -> Place:
    """Raises if the check fails. With `afresh`, a recent answer that the channel is internal is not trusted."""
    checked = channel.audience_checked_at
    if not isinstance(platform, Readable):
        # Only its events can say that a channel has outsiders.
        return channel.place if checked else Place(channel.workspace, channel.key, Audience.TEAM)
    remarked = isinstance(platform, Marked) and platform.audience(channel.key) != channel.audience
    known = channel.audience_is_fresh and not remarked and not (afresh and channel.place.audience.internal)
    # An event can say that a channel has outsiders, but not what its name is. Policy rules need that.
    if known and (channel.name or channel.place.audience.internal):
        return channel.place
    info = platform.describe(channel.workspace, channel.key)
    with write():
        # An event that arrived during the check knows better.
        unchanged = Channel.objects.filter(pk=channel.pk, audience=channel.audience, audience_checked_at=checked)
        unchanged.update(audience=channel.audience if known else info.audience, audience_checked_at=timezone.now())
        Channel.objects.filter(pk=channel.pk).update(name=info.name)
    channel.refresh_from_db()
    return channel.place if channel.audience_is_fresh else checked_place(channel, platform)


def known_place(channel: Channel) -> Place:
    """The channel as it was last seen, with no call to its platform. It is the team's unless it had outsiders."""
    return replace(channel.place, audience=Audience.TEAM) if channel.audience == Audience.UNKNOWN else channel.place


def link(message: Message) -> str:
    """Where a person can open the message, or an empty string."""
    address = message.thread.address
    key = address.thread if message.origin == Message.Origin.BUTTON else message.key
    if message.origin == Message.Origin.CHANNEL:
        address = replace(address, thread=key)
    with suppress(ServiceError):
        if isinstance(platform := runtime.current().platform(address.workspace), Personal):
            return platform.link(address, key)
    return ""
