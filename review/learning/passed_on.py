"""The notes that carry a saved answer to earlier askers. Their name holds the answer's id and its reply's.

An answer may be deleted while its reply stays, or the other way round, and erasure must find the notes by either.
"""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils import timezone

from coverage.delivery import delivery
from coverage.models import Post
from review.models import Closure, SavedAnswer

PREFIX = "gap:"


def name(answer: SavedAnswer) -> str:
    return f"{PREFIX}{answer.pk}:{answer.origin_id or ''}"


def all_notes() -> QuerySet[Post]:
    return Post.objects.filter(once__startswith=PREFIX)


def of_answer(answer_id: int) -> QuerySet[Post]:
    return Post.objects.filter(once__startswith=f"{PREFIX}{answer_id}:")


def of_reply(action_id: int) -> QuerySet[Post]:
    return all_notes().filter(once__endswith=f":{action_id}")


def shown(note: Post) -> str:
    """What a note says once its changes are out. Empty if it was retracted or never posted."""
    return "" if note.error else (note.amendments.filter(error="").order_by("pk").last() or note).note


def withdraw(notes: Iterable[Post]) -> None:
    """Retract these notes, and open their questions again. Call this inside a transaction."""
    for note in filter(shown, notes):
        # One that still waits is never posted.
        Post.objects.filter(pk=note.pk, key="").update(expires_at=timezone.now())
        delivery.retract(note)
        Closure.objects.filter(run=note.about_id).delete()
