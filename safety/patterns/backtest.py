"""What a pattern would have done to recent traffic."""

from collections import defaultdict, deque
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from safety import versions
from safety.measures.matching import PatternIndex, Trigger
from safety.models import Pattern, Screened
from safety.people import window
from safety.verdicts import Verdict

DAYS = 14
MESSAGES = 20_000
EXAMPLES = 10


@dataclass(frozen=True)
class BackTest:
    messages: int
    hits: int
    # Hits that Murphy had judged clear: the likely false alarms.
    judged_clear: int
    # Hits on live messages while the pattern was pending.
    shadow_hits: int
    # The clear ones first.
    examples: list[Screened]


def run(pattern: Pattern) -> BackTest:
    index = PatternIndex([Trigger(pattern.pk, pattern.tokens, pattern.arc_context)])
    overlap, qualifiers = versions.install().pattern_overlap, frozenset(pattern.arc_context)
    recent = Screened.objects.filter(at__gte=timezone.now() - timedelta(days=DAYS)).order_by("-at")[:MESSAGES]
    rows = list(recent.values_list("pk", "at", "workspace", "user", "tokens", "verdict"))
    windows: dict[tuple[str, str], deque[tuple[datetime, frozenset[str]]]]
    windows = defaultdict(lambda: deque(maxlen=window.MESSAGES))
    hits: dict[int, bool] = {}
    for pk, at, workspace, user, joined, verdict in reversed(rows):
        tokens, turns = frozenset(joined.split()), windows[workspace, user]
        turns.append((at, tokens & qualifiers))
        in_arc = {token for said_at, said in turns if said and at - said_at <= window.SPAN for token in said}
        if index.matches(tokens, in_arc, overlap):
            hits[pk] = verdict == Verdict.CLEAR
    shown = sorted(hits, key=lambda pk: (hits[pk], pk), reverse=True)[:EXAMPLES]
    examples = sorted(Screened.objects.filter(pk__in=shown), key=lambda each: shown.index(each.pk))
    return BackTest(len(rows), len(hits), sum(hits.values()), pattern.shadow_hits.count(), examples)
