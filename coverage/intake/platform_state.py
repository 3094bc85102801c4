"""Asks a platform for what the stored events cannot tell."""

import logging
from contextlib import suppress
from dataclasses import replace

from django.utils import timezone

from coverage.intake import gateway
from coverage.models import Channel, Message, Thread
from integrations.channels.base import Audience, ChatMessage, Marked, MessageChanged, Personal, Platform, Readable
from integrations.db.database import write
from integrations.errors import ServiceError
from integrations.runtime import runtime
from integrations.sources.base import Place
from integrations.text.words import storable

logger = logging.getLogger(__name__)


def place(channel: Channel, platform: Platform, *, afresh: bool = False) -> Place:
    """The channel with its audience, which is unknown if the check fails.

    With `afresh`, a recent answer that the channel is internal is not trusted.
    """
    checked = channel.audience_checked_at
    if not isinstance(platform, Readable):
        # Only its events can say that a channel has outsiders.
        return channel.place if checked else Place(channel.workspace, channel.key, Audience.TEAM)
    remarked = isinstance(platform, Marked) and platform.audience(channel.key) != channel.audience
    known = channel.audience_is_fresh and not remarked and not (afresh and channel.place.audience.internal)
    # An event can say that a channel has outsiders, but not what its name is. Policy rules need that.
    if known and (channel.name or channel.place.audience.internal):
        return channel.place
    unknown = Place(channel.workspace, channel.key, Audience.UNKNOWN)
    try:
        info = platform.describe(channel.workspace, channel.key)
    except ServiceError as error:
        logger.warning("Could not check who reads %s: %s", channel, error)
        return unknown
    with write():
        # An event that arrived during the check knows better.
        unchanged = Channel.objects.filter(pk=channel.pk, audience=channel.audience, audience_checked_at=checked)
        unchanged.update(audience=channel.audience if known else info.audience, audience_checked_at=timezone.now())
        Channel.objects.filter(pk=channel.pk).update(name=info.name)
    channel.refresh_from_db()
    return channel.place if channel.audience_is_fresh else place(channel, platform)


def known_place(channel: Channel) -> Place:
    """The channel as it was last seen, with no call to its platform. It is the team's unless it had outsiders."""
    return replace(channel.place, audience=Audience.TEAM) if channel.audience == Audience.UNKNOWN else channel.place


def reread(thread: Thread, platform: Platform) -> list[ChatMessage]:
    """Read a thread from its platform, and take in whatever events were missed."""
    if not isinstance(platform, Readable):
        return []
    address = thread.address
    if not thread.key:
        return platform.read_thread(address)
    stored = list(thread.messages.filter(deleted=False, from_murph=False).exclude(origin=Message.Origin.BUTTON))
    found = platform.read_thread(address)
    texts = {message.key: message.text for message in found}
    for message in stored:
        if message.origin == Message.Origin.CHANNEL:
            texts |= {each.key: each.text for each in platform.read_thread(replace(address, thread=message.key))}
        if message.key not in texts or storable(texts[message.key]) != message.text:
            gateway.receive(MessageChanged(address.workspace, address.channel, message.key, texts.get(message.key)))
    known = {message.key for message in stored}
    for each in found:
        if each.key not in known and not each.from_murph:
            gateway.receive(replace(each, replies_to=""))
    with write():
        Thread.objects.filter(pk=thread.pk).update(whole=True)
    thread.refresh_from_db(fields=["revision", "whole"])
    return found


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
