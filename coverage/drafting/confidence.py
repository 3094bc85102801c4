"""The gate: the chance that a quote is right, and that the sources hold an answer. docs/quality.md has the method."""

import math
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from pydantic import BaseModel

FITTED = Path(__file__).with_name("confidence.json")


@dataclass(frozen=True)
class Signals:
    """More of each is a better sign, except `english`."""

    # How far the best passage's relevance, and its match in the search, are above the mean of its rivals'.
    lead: float
    match_lead: float
    # It holds the start of its section.
    opens: bool
    english: bool
    # The share of the question's telling words that it holds: those rare in the sources and in English.
    held: float
    # The reranker's log-odds that it answers, and the verifier's. These and `held` are 0 in other languages.
    answers: float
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


class Fitted(BaseModel):
    """What `benchmarks/answers.py` writes."""

    gate: QuoteGate
    # Percentages on the workplace sets, each measured with a gate that was fitted without it.
    answered: float
    wrong_of_sent: float


@cache
def fitted() -> Fitted:
    return Fitted.model_validate_json(FITTED.read_bytes())
