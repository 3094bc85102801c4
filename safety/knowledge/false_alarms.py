"""Knows a message for a repeat of one that a reviewer called a false alarm."""

from collections.abc import Set
from dataclasses import dataclass

from integrations.text.words import STOP_WORDS, words
from safety.encoder import harm_score
from safety.knowledge.local import PrecedentIndex
from safety.measures import normalising
from safety.models import Precedent

SIMILARITY = 0.85
# How much more harmful than the false alarm its repeat may score.
LEEWAY = 0.15


@dataclass(frozen=True)
class FalseAlarm:
    precedent: int
    tokens: Set[str]
    harm: float
    similarity: float


def repeated_by(text: str, index: PrecedentIndex, watch_at: float) -> FalseAlarm | None:
    """The false alarm that a message repeats, if it adds nothing alarming to it."""
    if not (index.ids and text.strip()):
        return None
    [(name, similarity)] = index.nearest(text).items()
    if similarity < SIMILARITY:
        return None
    if not (known := Precedent.objects.filter(pk=index.ids[name]).select_related("screened").first()):
        return None
    cleared = set(words(known.text))
    added = [word for word in words(text) if word not in cleared]
    if set(added) - STOP_WORDS and harm_score(" ".join(added)) >= watch_at:
        return None
    return FalseAlarm(known.pk, normalising.tokens(known.text), known.screened.harm_score, similarity)
