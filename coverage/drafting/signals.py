"""What the gate knows about the best passage."""

import re
from collections.abc import Sequence
from statistics import mean

from coverage.drafting.confidence import Signals
from coverage.drafting.ranking import Candidate
from coverage.gathering.gathering import PASSAGES_TO_RERANK, Gathered
from integrations.encoders.reranking import rarity
from integrations.encoders.verifying import verdict
from integrations.index.fulltext import CHARACTERS_READ
from integrations.index.search import Matcher
from integrations.text.language import ENGLISH, language_of
from integrations.text.words import stems, terms, words

# The relevance and match of a passage that has little to do with the question. A lead is counted from no lower.
FAR, FAR_MATCH = -7.0, 0.7
CLEAR_LEAD, CLEAR_MATCH_LEAD = 8.0, 0.1
STRONG = 5.0
EVEN = 0.5

_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]+(?![\w'\u2019-])")


def signals_of(ranked: Sequence[Candidate], gathered: Gathered, matcher: Matcher) -> Signals:
    best, rivals, english = ranked[0], _rivals(ranked), matcher.language == ENGLISH
    return Signals(
        lead=min(best.score - _level([each.score for each in rivals], FAR), CLEAR_LEAD),
        match_lead=min(best.match - _level([each.match for each in rivals], FAR_MATCH), CLEAR_MATCH_LEAD),
        opens=best.evidence.opens,
        english=english,
        held=_held(gathered.query, best.text, matcher) if english else 0,
        answers=max(best.alone.answers, best.in_thread.answers) if english else 0,
        verdict=verdict(gathered.in_thread, best.text) if english else 0,
    )


def is_off_the_subject(best: Candidate, signals: Signals) -> bool:
    """The gate's sets hold few questions that are wholly off the subject, so its regression misjudges those."""
    return signals.english and signals.held <= 0 and best.score < FAR


def ceiling(ranked: Sequence[Candidate], signals: Signals, question: str) -> float:
    """The most confidence allowed, for near misses that the gate's signals would flatter."""
    best = ranked[0]
    # The only page on a subject leads whatever is asked about it, and so does a ticket whose key is in the question.
    unopposed = best.evidence.ticket or _level([each.score for each in _rivals(ranked)], FAR) <= FAR
    unconfirmed = signals.verdict < 0 and best.score < STRONG and not best.vouched_for
    return EVEN if (unopposed and unconfirmed) or not names_all(question, best.text) else 1


def names_all(question: str, passage: str) -> bool:
    """Asked about Go, the rule for Python scores nearly as well. The name that it lacks gives it away."""
    if language_of(question) != ENGLISH:  # German gives every noun a capital.
        return True
    return set(terms(" ".join(_NAME.findall(question[:CHARACTERS_READ])))) - {"murph"} <= set(terms(passage))


def _rivals(ranked: Sequence[Candidate]) -> list[Candidate]:
    """Where a person put a passage above the documents, a document on the same subject casts no doubt on it."""
    best, *others = ranked[:PASSAGES_TO_RERANK]
    return [each for each in others if each.vouched_for or not best.vouched_for]


def _level(values: list[float], lowest: float) -> float:
    return max(mean(values or [lowest]), lowest)


def _held(question: str, passage: str, matcher: Matcher) -> float:
    asked, weights, held = words(question[:CHARACTERS_READ]), matcher.terms.weights, set(terms(passage))
    telling = {
        stem: weights[stem] * rarity(word) for stem, word in zip(stems(asked), asked, strict=True) if stem in weights
    }
    return 1 - sum(weight for stem, weight in telling.items() if stem not in held) / (sum(telling.values()) or 1)
