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

# A small handbook has no rivals to offer, and that alone must not make a passage an answer.
USUAL_RIVAL, USUAL_RIVAL_MATCH = -7.0, 0.7
CLEAR_LEAD, CLEAR_MATCH_LEAD = 8.0, 0.1
MIDDLING, STRONG = 3.0, 5.0
EVEN = 0.5

_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]+(?![\w'\u2019-])")


def signals_of(ranked: Sequence[Candidate], gathered: Gathered, matcher: Matcher) -> Signals:
    best, *rivals = ranked[:PASSAGES_TO_RERANK]
    if best.vouched_for:
        # A person put it above the documents, so a document on the same subject casts no doubt on it.
        rivals = [each for each in rivals if each.vouched_for]
    english = matcher.language == ENGLISH
    return Signals(
        score=best.score,
        strength=max(best.score - MIDDLING, 0),
        lead=_lead(best.score, [each.score for each in rivals], USUAL_RIVAL, CLEAR_LEAD),
        match=best.match,
        match_lead=_lead(best.match, [each.match for each in rivals], USUAL_RIVAL_MATCH, CLEAR_MATCH_LEAD),
        opens=best.evidence.opens,
        english=english,
        missing=_missing(gathered.query, best.text, matcher) if english else 0,
        verdict=verdict(gathered.in_thread, best.text) if english else 0,
    )


def ceiling(best: Candidate, signals: Signals, question: str) -> float:
    """The most confidence allowed, for two near misses that are too rare in the gate's sets for it to learn."""
    # A ticket's key in the question lifts all of its passages, whatever is asked about it.
    only_named = best.evidence.ticket and signals.verdict < 0 and signals.score < STRONG
    return EVEN if only_named or not names_all(question, best.text) else 1


def names_all(question: str, passage: str) -> bool:
    """Asked about Go, the rule for Python scores nearly as well. The name that it lacks gives it away."""
    if language_of(question) != ENGLISH:  # German gives every noun a capital.
        return True
    return set(terms(" ".join(_NAME.findall(question[:CHARACTERS_READ])))) - {"murph"} <= set(terms(passage))


def _lead(best: float, others: list[float], usual: float, clear: float) -> float:
    return min(best - max(mean(others or [usual]), usual), clear)


def _missing(question: str, passage: str, matcher: Matcher) -> float:
    asked, weights, held = words(question[:CHARACTERS_READ]), matcher.terms.weights, set(terms(passage))
    telling = {
        stem: weights[stem] * rarity(word) for stem, word in zip(stems(asked), asked, strict=True) if stem in weights
    }
    return sum(weight for stem, weight in telling.items() if stem not in held) / (sum(telling.values()) or 1)
