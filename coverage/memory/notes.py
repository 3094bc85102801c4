"""The notes that people keep for Murph."""

import time
from contextlib import suppress
from functools import lru_cache

from django.db import transaction
from django.db.models import Q, QuerySet

from coverage.intake import platform_state
from coverage.memory import export
from coverage.models import Memory, Reach
from integrations.channels.base import Audience
from integrations.db.database import write
from integrations.errors import ServiceError
from integrations.runtime import runtime
from integrations.sources.base import Place
from integrations.text.secrets import mask
from integrations.text.words import terms

BUDGET_CHARACTERS = 4000
# How long another process may take to notice the very first note.
NOTICE_SECONDS = 10


def save(note: Memory) -> None:
    """A note on a thread belongs to that thread's channel, and one on a channel to that channel's workspace."""
    note.channel = note.thread.channel if note.thread else note.channel
    note.workspace = note.channel.workspace if note.channel else note.workspace
    note.text = mask(note.text)
    with write():
        note.save()
        transaction.on_commit(_changed)


def forget(notes: QuerySet[Memory]) -> None:
    with write():
        notes.delete()
        transaction.on_commit(_changed)


def recall(question: str, place: Place, thread_id: int | None) -> list[Memory]:
    """The notes that this place may see, as many as fit: the thread's first, then those nearest to the question."""
    if not _any_exist(int(time.monotonic() // NOTICE_SECONDS)):
        return []
    asked = set(terms(question))
    notes = sorted(
        _visible(place, thread_id), key=lambda note: (not note.thread_id, -len(asked.intersection(terms(note.text))))
    )
    chosen, room = [], BUDGET_CHARACTERS
    for note in notes:
        if len(note.text) <= room and _is_still_visible(note, place):
            chosen.append(note)
            room -= len(note.text)
    return chosen


def _visible(place: Place, thread_id: int | None) -> list[Memory]:
    notes = Memory.objects.filter(Q(thread=None) | Q(thread=thread_id), workspace=place.workspace)
    return [note for note in notes.prefetch_related("channel") if Reach(note.reach).includes(place, note.channel)]


def _is_still_visible(note: Memory, place: Place) -> bool:
    """Another channel may have been made private since Murph last looked."""
    if note.reach != Reach.ORIGIN or not note.channel or note.channel.key == place.channel:
        return True
    with suppress(ServiceError):
        return platform_state.place(note.channel, runtime.current().platform(place.workspace)).audience == Audience.TEAM
    return False


@lru_cache(maxsize=1)
def _any_exist(period: int) -> bool:
    """Whether there are notes, which spares a team that keeps none a search on every run."""
    return Memory.objects.exists()


def _changed() -> None:
    _any_exist.cache_clear()
    export.refresh()
