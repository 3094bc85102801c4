"""The answer-or-abstain gate: how likely a quoted passage is to be the right one. docs/quality.md has the method."""

import math
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from pydantic import BaseModel

FITTED = Path(__file__).with_name("confidence.json")


@dataclass(frozen=True)
class Signals:
    """None depends on the size of the index, so the gate carries over to a small handbook and to live sources."""

    # The reranker's logits, for the passage and for the excerpt that is quoted.
    passage: float
    excerpt: float
    # How far the passage is ahead of every other document.
    lead: float
    cosine: float
    # The share of the question's terms that the passage holds. A term that few candidates hold counts for more.
    terms: float


class Gate(BaseModel):
    weights: dict[str, float]
    bias: float

    def confidence(self, signals: Signals) -> float:
        odds = self.bias + sum(self.weights[name] * value for name, value in asdict(signals).items())
        return 1 / (1 + math.exp(-odds))


class Fitted(BaseModel):
    """What `benchmarks/answers.py` writes."""

    gate: Gate
    # Percentages, each corpus measured with a gate that was fitted without it.
    wrong_of_sent: float
    answered_of_unanswerable: float


@cache
def fitted() -> Fitted:
    return Fitted.model_validate_json(FITTED.read_bytes())
