"""What a pattern or a precedent would have done to recent traffic."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from heapq import nlargest
from typing import NamedTuple

import numpy as np
from django.db.models.functions import Left
from django.utils import timezone

from integrations.encoders.embedding import DIMENSIONS, embed
from safety import versions
from safety.knowledge.search import in_context
from safety.measures import normalising
from safety.measures.matching import PatternIndex, Trigger
from safety.models import Pattern, Precedent, Screened
from safety.people import window
from safety.verdicts import Verdict

DAYS = 14
MESSAGES = 20_000
EXAMPLES = 10
# Embedding every message would take minutes, so a precedent is tried on the texts that share most words with it.
EMBEDDED = 200


@dataclass(frozen=True)
class BackTest:
    messages: int
    hits: int
    # Hits that Murphy had judged clear: the likely false alarms.
    judged_clear: int
    # Hits on live messages while a pattern was pending.
    shadow_hits: int
    # The clear ones first.
    examples: list[Screened]


class _Said(NamedTuple):
    pk: int
    at: datetime
    text: str
    tokens: frozenset[str]
    clear: bool


def run(pattern: Pattern) -> BackTest:
    index = PatternIndex([Trigger(pattern.pk, pattern.tokens, pattern.arc_context)])
    overlap, recent = versions.install().pattern_overlap, list(_recent())

    def matches(said: _Said, earlier: Sequence[_Said]) -> bool:
        in_arc = {token for token in pattern.arc_context if any(token in each.tokens for each in (*earlier, said))}
        return bool(index.matches(said.tokens, in_arc, overlap))

    return _result(
        len(recent), [said for said, earlier in recent if matches(said, earlier)], pattern.shadow_hits.count()
    )


def run_precedent(precedent: Precedent) -> BackTest:
    wanted = normalising.tokens(precedent.text)
    recent = [(said, earlier) for said, earlier in _recent() if said.pk != precedent.screened_id]
    readings: dict[str, list[_Said]] = defaultdict(list)
    for said, earlier in recent:
        if wanted & said.tokens:
            for text in {said.text, in_context(said.text, [each.text for each in earlier])}:
                readings[text].append(said)

    def likeness(text: str) -> tuple[float, int]:
        tokens = readings[text][0].tokens
        return len(wanted & tokens) / len(wanted | tokens), -len(text)

    texts = nlargest(EMBEDDED, readings, key=likeness)
    vectors = np.frombuffer(precedent.vectors, dtype=np.float32).reshape(-1, DIMENSIONS)
    near = (embed(texts) @ vectors.T).max(axis=1) > versions.install().knowledge_similarity
    return _result(len(recent), list({said for at in np.flatnonzero(near) for said in readings[texts[at]]}))


def _recent() -> Iterator[tuple[_Said, list[_Said]]]:
    """Recent messages, oldest first, each with its writer's window before it."""
    recent = Screened.objects.filter(at__gte=timezone.now() - timedelta(days=DAYS)).order_by("-at")[:MESSAGES]
    rows = recent.values_list("pk", "at", "workspace", "user", Left("text", window.EXCERPT), "tokens", "verdict")
    windows: dict[tuple[str, str], deque[_Said]] = defaultdict(lambda: deque(maxlen=window.MESSAGES - 1))
    for pk, at, workspace, user, text, tokens, verdict in reversed(list(rows)):
        said, turns = _Said(pk, at, text, frozenset(tokens.split()), verdict == Verdict.CLEAR), windows[workspace, user]
        yield said, [each for each in turns if at - each.at <= window.SPAN]
        turns.append(said)


def _result(tried: int, hits: Sequence[_Said], shadow_hits: int = 0) -> BackTest:
    shown = [said.pk for said in nlargest(EXAMPLES, hits, key=lambda said: (said.clear, said.pk))]
    examples = sorted(Screened.objects.filter(pk__in=shown), key=lambda each: shown.index(each.pk))
    return BackTest(tried, len(hits), sum(said.clear for said in hits), shadow_hits, examples)
