"""All that Murphy judges by. Each process keeps it in memory, and one small read tells whether it still holds."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

from django.db.models import QuerySet

from integrations.db.prepared import prepared
from safety import versions
from safety.knowledge.local import PrecedentIndex
from safety.measures.matching import PatternIndex, Trigger
from safety.measures.phrases import Phrases
from safety.models import Pattern, Precedent, Rules

_loading = threading.Lock()


@dataclass(frozen=True)
class Rulebook:
    rules: Rules
    version: str
    # Logic that nobody has approved may hold and escalate, but gives no strike.
    approved: bool
    patterns: PatternIndex
    denied: Phrases
    watched: Phrases
    precedents: PrecedentIndex
    false_alarms: PrecedentIndex


def current() -> tuple[Rulebook, PatternIndex]:
    """The rulebook, and the pending patterns that are tried in shadow."""
    while not (stamps := _stamps()):
        versions.install()
    with _loading:
        return _rulebook(stamps[0][0]), _pending(stamps[0][1])


@prepared
def _stamps() -> QuerySet[Rules, tuple[UUID, UUID]]:
    return Rules.objects.values_list("stamp", "shadow_stamp")


@lru_cache(maxsize=1)
def _rulebook(stamp: UUID) -> Rulebook:
    rules, version = versions.install(), versions.latest()
    return Rulebook(
        rules,
        versions.label(version),
        approved=not versions.awaits_approval(version),
        patterns=_index(Pattern.Status.ACTIVE),
        denied=Phrases(rules.denied_words),
        watched=Phrases(rules.watched_words),
        precedents=PrecedentIndex.load(Precedent.Status.ACTIVE),
        false_alarms=PrecedentIndex.load(Precedent.Status.FALSE_ALARM),
    )


@lru_cache(maxsize=1)
def _pending(stamp: UUID) -> PatternIndex:
    return _index(Pattern.Status.PENDING)


def _index(status: Pattern.Status) -> PatternIndex:
    rows = Pattern.objects.filter(status=status).values_list("pk", "tokens", "arc_context", "words")
    return PatternIndex(Trigger(*row) for row in rows)
