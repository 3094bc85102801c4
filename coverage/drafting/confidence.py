"""The gate: the chance that a quote is right, and that the sources hold an answer. docs/quality.md has the method."""

import math
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from pydantic import BaseModel

FITTED = Path(__file__).with_name("confidence.json")
# The reranker's logit for a passage on another subject.
UNRELATED = -7.0


@dataclass(frozen=True)
class Signals:
    # The reranker's logit for the best passage, and how far that is above a middling one and the others' mean.
    score: float
    strength: float
    lead: float
    # The search's match, and how far that is above the others'.
    match: float
    match_lead: float
    # It holds the start of its section.
    opens: bool
    english: bool
    # The share of the question's telling words that the passage lacks: those rare in the sources and in English.
    missing: float
    # The verifier's log-odds that it answers. This and `missing` are 0 in other languages.
    verdict: float


class Regression(BaseModel):
    weights: dict[str, float]
    bias: float

    def chance(self, signals: Signals) -> float:
        odds = self.bias + sum(self.weights[name] * value for name, value in asdict(signals).items())
        return 1 / (1 + math.exp(-odds))


class QuoteGate(BaseModel):
    # That the quote answers the question in full.
    right: Regression
    # That one of the best passages is from a page that answers it.
    near: Regression
    # Below the first of these chances of `near`, Murph says that it found nothing. From the second, it offers links.
    worth_a_draft: float
    worth_links: float

    def chance_near(self, signals: Signals) -> float:
        """The gate's sets hold few questions that are wholly off the subject, so the regression misjudges those."""
        return 0 if signals.missing >= 1 and signals.score < UNRELATED else self.near.chance(signals)


class Fitted(BaseModel):
    """What `benchmarks/answers.py` writes."""

    gate: QuoteGate
    # Percentages on the workplace sets, each measured with a gate that was fitted without it.
    answered: float
    wrong_of_sent: float


@cache
def fitted() -> Fitted:
    return Fitted.model_validate_json(FITTED.read_bytes())
