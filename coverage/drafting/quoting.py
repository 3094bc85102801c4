"""The draft with no language model: the best passage, word for word, or nothing."""

import math
import re
import textwrap
from dataclasses import asdict, dataclass

from coverage.drafting.confidence import Signals, fitted
from coverage.drafting.draft import Claim, Draft
from coverage.drafting.excerpts import Excerpt, excerpts
from coverage.gathering.gathering import PASSAGES_TO_RERANK, THREAD, Gathered
from coverage.models import ActionKind
from coverage.runs.timeline import Timeline
from integrations.documents.markup import searchable, tidy
from integrations.encoders.embedding import embed, embed_question
from integrations.encoders.reranking import relevance
from integrations.sources.base import Evidence
from integrations.text.words import terms

LEAD_IN = "This passage may help:"
# Live sources add to what the index found.
MAX_CANDIDATES = PASSAGES_TO_RERANK + 6

# These are on the reranker's scale, from about -12 to 12.
WORTH_SHOWING = -4.0
PREFERRED_BONUS = 6.0
# What the thread may add to a score. With no limit, a new question would get the last one's answer.
THREAD_CREDIT = 4.0
CLEAR_LEAD = 2.0
# What a candidate loses for the log of its place in the search.
PLACE_COST = 0.5


@dataclass(frozen=True)
class _Candidate:
    evidence: Evidence
    text: str
    place: int
    # The reranker's scores for the question alone, and after the message before it.
    alone: float
    in_thread: float

    @property
    def score(self) -> float:
        return max(self.alone, min(self.in_thread, self.alone + THREAD_CREDIT))

    @property
    def merit(self) -> float:
        bonus = PREFERRED_BONUS if self.evidence.preferred and self.score >= WORTH_SHOWING else 0
        return (self.alone + self.in_thread) / 2 - PLACE_COST * math.log1p(self.place) + bonus


def quote_best_passage(gathered: Gathered, timeline: Timeline) -> Draft:
    """Also reorders the evidence, best first."""
    ranked = _rank(gathered)
    gathered.evidence[:] = dict.fromkeys([*(each.evidence for each in ranked), *gathered.evidence])
    if not (best := next((each for each in ranked if each.score >= WORTH_SHOWING), None)):
        return Draft.abstain("No source answers this question.")
    excerpt_score, excerpt = _best_excerpt(gathered.query, best)
    signals = Signals(
        passage=best.score,
        excerpt=excerpt_score,
        lead=_lead(best, ranked),
        cosine=_cosine(gathered, best),
        terms=_share_of_terms(gathered.query, best, ranked),
    )
    timeline.note("weighed", **{name: round(value, 3) for name, value in asdict(signals).items()})
    shown = re.sub(r"\n\s*\n", "\n\n", tidy("\n".join(excerpt.quotes))).strip("\n")
    return Draft(
        action=ActionKind.REPLY,
        claims=[Claim(text=quote, quote=quote) for quote in excerpt.quotes if terms(quote)],
        text=f"{LEAD_IN}\n\n{textwrap.indent(shown, '> ', lambda line: True)}",
        confidence=fitted().gate.confidence(signals),
    )


def _rank(gathered: Gathered) -> list[_Candidate]:
    evidence = [each for each in gathered.evidence if each.source != THREAD]
    # The web is searched only after the team's sources, so its pages come last.
    evidence = evidence[:MAX_CANDIDATES] + [each for each in evidence[MAX_CANDIDATES:] if each.untrusted]
    texts = [searchable(each.heading, each.text) for each in evidence]
    alone = relevance(gathered.query, texts)
    in_thread = relevance(gathered.in_thread, texts) if gathered.earlier else alone
    candidates = map(_Candidate, evidence, texts, range(len(texts)), alone, in_thread)
    return sorted(candidates, key=lambda each: -each.merit)


def _best_excerpt(query: str, best: _Candidate) -> tuple[float, Excerpt]:
    parts = excerpts(best.evidence.text)
    scores = relevance(query, [searchable(best.evidence.heading, "\n".join(part.quotes)) for part in parts])
    return max(zip(scores, parts, strict=True), key=lambda scored: scored[0])


def _lead(best: _Candidate, ranked: list[_Candidate]) -> float:
    own = best.evidence.source, best.evidence.document
    rivals = (each.merit for each in ranked if (each.evidence.source, each.evidence.document) != own)
    return min(best.merit - max(rivals, default=-math.inf), CLEAR_LEAD)


def _cosine(gathered: Gathered, best: _Candidate) -> float:
    [vector] = embed([best.text])
    return max(float(vector @ embed_question(query)) for query in (gathered.query, gathered.in_thread))


def _share_of_terms(query: str, best: _Candidate, ranked: list[_Candidate]) -> float:
    held = [set(terms(each.text)) for each in ranked]
    weights = {term: math.log1p((len(held) + 1) / (sum(term in each for each in held) + 0.5)) for term in terms(query)}
    return sum(weights[term] for term in weights.keys() & terms(best.text)) / (sum(weights.values()) or 1)
