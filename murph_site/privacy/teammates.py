"""Erasing someone who also takes questions from Murph."""

from django.db.models import Value
from django.db.models.functions import Replace

from coverage.chat import wording
from coverage.models import Message, Post, Teammate
from coverage.models.erasures import ERASED
from coverage.teammates import roster
from murph_site.models import WebhookDelivery


def forget(workspace: str, actor: str, *, by: str) -> None:
    """Removes an erased person from the teammates, before their names go. What they hold goes on to others."""
    for teammate in Teammate.objects.filter(workspace=workspace, actor=actor):
        threads = teammate.offers.values("handoff__run__thread")
        # Murph's notes have told askers who has their question.
        name, erased = Value(wording.plain(teammate.name)), Value(ERASED)
        Post.objects.filter(thread__in=threads).update(note=Replace("note", name, erased))
        notes = Post.objects.filter(thread__in=threads, action=None).values("key")
        Message.objects.filter(thread__in=threads, key__in=notes).update(text=Replace("text", name, erased))
        WebhookDelivery.objects.filter(thread__in=threads, body__contains=teammate.name).delete()
        roster.remove(teammate, by=by)
