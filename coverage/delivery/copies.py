"""A platform may take a post long after Murph gave up on it and posted again. The second copy is then deleted."""

from collections import defaultdict

from coverage.delivery import delivery
from coverage.models import Channel, Post
from integrations.channels.base import ChatMessage
from integrations.db.database import write


def retract_among(channel: Channel, found: list[ChatMessage]) -> None:
    by_marker = defaultdict(list)
    for message in found:
        if message.from_murph and message.marker:
            by_marker[message.marker].append(message.key)
    for marker, keys in by_marker.items():
        if len(keys) < 2:
            continue
        recorded = Post.objects.filter(thread__channel=channel, key__in=keys)
        if post := next((each for each in recorded if each.marker.hex == marker), None):
            for key in set(keys) - {post.key}:
                _retract(post, key)


def _retract(post: Post, key: str) -> None:
    with write():
        fields = {"key": key, "state": Post.State.SENT, "due_at": None}
        copy, is_new = Post.objects.get_or_create(thread_id=post.thread_id, once=f"copy:{key}", defaults=fields)
        if is_new:
            delivery.retract(copy)
