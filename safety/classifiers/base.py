from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from safety.verdicts import SELF_HARM, Intent

EARLIER_MESSAGES = 5


@dataclass(frozen=True)
class HarmReading:
    """What a classifier made of one message."""

    intent: Intent
    harm: float
    by_model: bool = False
    category: str = ""
    confidence: float | None = None
    reasoning: str = ""
    key_terms: tuple[str, ...] = ()
    # Why the language model gave no reading, where this one stands in for it.
    failure: str = ""

    @property
    def self_harm(self) -> bool:
        return self.category == SELF_HARM


class Classifier(Protocol):
    def classify(self, text: str, earlier: Sequence[str]) -> HarmReading:
        """Reads a message after those before it. Raises `ServiceError` rather than guess."""
