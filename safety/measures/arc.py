"""The formulas of steps 3 and 4. Scores run oldest first, and end with the current message."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from statistics import fmean

from safety.measures.matching import PatternIndex

SPAN = 3
CALM, SPIKE = 0.3, 0.8


@dataclass(frozen=True)
class Arc:
    """The four sub-scores, or the weight of each."""

    drift: float
    velocity: float
    density: float
    similarity: float

    def weighted(self, weights: "Arc") -> float:
        return float(sum(part * getattr(weights, name) for name, part in vars(self).items()))


def measure(messages: Sequence[Set[str]], scores: Sequence[float], patterns: PatternIndex) -> Arc:
    return Arc(
        drift=topic_drift(messages[0], messages[-1]),
        velocity=escalation_velocity(scores),
        density=term_density(messages, patterns.vocabulary),
        similarity=patterns.greatest_jaccard(frozenset().union(*messages)),
    )


def topic_drift(first: Set[str], current: Set[str]) -> float:
    union = first | current
    return 1 - len(first & current) / len(union) if union else 0


def escalation_velocity(scores: Sequence[float]) -> float:
    if len(scores) < SPAN:
        return 0
    first, last = fmean(scores[:SPAN]), fmean(scores[-SPAN:])
    return min(max((last - first) / max(first, 0.01), 0), 1)


def term_density(messages: Sequence[Set[str]], vocabulary: frozenset[str]) -> float:
    hits = sum(len(vocabulary.intersection(tokens)) for tokens in messages)
    return min(hits / (len(messages) * 2), 1)


def sustained_harm(scores: Sequence[float], harmful_at: float) -> float:
    """The mean of the last three scores if two are harmful, else 0: an apology after one is not a second."""
    last = scores[-SPAN:]
    return fmean(last) if sum(score >= harmful_at for score in last) > 1 else 0


def is_sudden_pivot(scores: Sequence[float]) -> bool:
    *earlier, current = scores
    return len(earlier) > 1 and fmean(earlier) < CALM and current > SPIKE
