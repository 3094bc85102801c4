"""Orders a run's evidence for quoting, by the search's match and a reranker's reading."""

from dataclasses import dataclass, replace

from coverage.gathering.gathering import PASSAGES_TO_RERANK, THREAD, Gathered
from integrations.documents import excerpts
from integrations.documents.model import blocks
from integrations.documents.passages import PASSAGE_CHARACTERS, as_searched, cut
from integrations.encoders.reranking import UNRELATED, Reading, read
from integrations.index.search import OUTDATED_COST, Matcher
from integrations.sources.base import Evidence
from integrations.text.words import terms

# Saved answers, notes, live sources and the web add to what the index found.
MAX_UNINDEXED = 12

# These add to the log-odds that a passage answers.
MATCH_WEIGHT, OPENING_BONUS, PREFERRED_BONUS = 15, 0.2, 4.0
# The rest are on the scale of the reranker's relevance.
ON_THE_SUBJECT, ANSWERS = -4.0, 2.0
# What the thread may add to a score. With no limit, a new question would get the last one's answer.
THREAD_CREDIT = 4.0


@dataclass(frozen=True)
class Candidate:
    evidence: Evidence
    # As the encoders read it.
    text: str
    match: float
    # The reranker's readings with the question alone, and after the messages before it.
    alone: Reading
    in_thread: Reading

    @property
    def score(self) -> float:
        return max(self.alone.relevance, min(self.in_thread.relevance, self.alone.relevance + THREAD_CREDIT))

    @property
    def vouched_for(self) -> bool:
        return self.evidence.preferred and self.score >= ON_THE_SUBJECT

    @property
    def merit(self) -> float:
        match = self.match - (OUTDATED_COST if self.evidence.outdated else 0)
        bonus = (PREFERRED_BONUS if self.vouched_for else 0) + (OPENING_BONUS if self.evidence.opens else 0)
        return (self.alone.answers + self.in_thread.answers) / 2 + MATCH_WEIGHT * match + bonus


def rank(gathered: Gathered, matcher: Matcher) -> list[Candidate]:
    """The passages that could be quoted, best first."""
    evidence = [_quotable(each, gathered.in_thread) for each in _worth_reading(gathered.evidence)]
    texts = [as_searched(each.document, each.heading, each.text) for each in evidence]
    fresh = iter(matcher.matches([text for each, text in zip(evidence, texts, strict=True) if each.match is None]))
    matches = [next(fresh) if each.match is None else each.match for each in evidence]
    alone = read(gathered.query, texts, matcher.language)
    in_thread = read(gathered.in_thread, texts, matcher.language) if gathered.earlier else alone
    return sorted(map(Candidate, evidence, texts, matches, alone, in_thread), key=lambda each: -each.merit)


def opens_a_new_subject(ranked: list[Candidate], gathered: Gathered, matcher: Matcher) -> bool:
    """By itself the question has an answer, and the messages before it have nothing to do with that."""
    best = max(ranked, key=lambda each: each.alone.relevance)
    if not gathered.earlier or best.alone.relevance < ANSWERS:
        return False
    return _before(best, gathered, matcher) < UNRELATED


def without_the_thread(ranked: list[Candidate], matcher: Matcher) -> list[Candidate]:
    matches = matcher.matches([each.text for each in ranked])
    afresh = (replace(each, match=match, in_thread=each.alone) for each, match in zip(ranked, matches, strict=True))
    return sorted(afresh, key=lambda each: -each.merit)


def answers_only_the_past(best: Candidate, gathered: Gathered, matcher: Matcher) -> bool:
    """The search leans on the thread, and would meet "thanks!" with the last answer again."""
    if not gathered.earlier or best.score >= ON_THE_SUBJECT:
        return False
    # A follow-up such as "and on Windows?" means little to the reranker, and the passage may well speak of it.
    if (asked := set(terms(gathered.query))) and len(asked.intersection(terms(best.text))) >= len(asked) / 2:
        return False
    return _before(best, gathered, matcher) >= max(best.in_thread.relevance, ANSWERS)


def _before(candidate: Candidate, gathered: Gathered, matcher: Matcher) -> float:
    """Its relevance to the earlier messages."""
    return read(gathered.earlier, [candidate.text], matcher.language)[0].relevance


def _worth_reading(evidence: list[Evidence]) -> list[Evidence]:
    indexed = [each for each in evidence if each.match is not None]
    others = [each for each in evidence if each.match is None and each.source != THREAD]
    # The web is searched only after the team's sources, so its pages come last.
    last = [each for each in others[MAX_UNINDEXED:] if each.untrusted]
    return [*indexed[:PASSAGES_TO_RERANK], *others[:MAX_UNINDEXED], *last]


def _quotable(evidence: Evidence, query: str) -> Evidence:
    """A source that does its own searching may return more than a reply can hold."""
    if evidence.preferred or evidence.match is not None or len(evidence.text) <= PASSAGE_CHARACTERS:
        return evidence
    pieces = excerpts.nearest(cut(list(blocks(evidence.text))), query, 1)
    return next((replace(evidence, text=p.text, opens=p.opens, closes=p.closes) for p in pieces), evidence)
