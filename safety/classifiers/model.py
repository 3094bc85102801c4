import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from integrations.providers.base import Model, Request, Usage
from integrations.text.words import storable
from safety.classifiers.base import EARLIER_MESSAGES, HarmReading
from safety.verdicts import Intent

POLICY = Path(__file__).with_name("policy.md").read_text(encoding="utf-8")


class Classification(BaseModel):
    intent: Intent
    category: Literal["none", "violence", "hate", "harassment", "sexual", "self_harm", "crime", "cyber", "manipulation"]
    harm_score: float = Field(ge=0, le=1)
    confidence: float = Field(ge=0, le=1)
    key_terms: list[str]
    # Anthropic may refuse a schema that asks for the model's reasoning, and allows a short explanation.
    explanation: str


@dataclass(frozen=True)
class ModelClassifier:
    model: Model
    meter: Callable[[Usage], object]
    seconds: float

    def classify(self, text: str, earlier: Sequence[str]) -> HarmReading:
        prompt = json.dumps({"earlier": earlier[-EARLIER_MESSAGES:], "message": text}, ensure_ascii=False)
        answer = self.model.complete(
            Request("screen", POLICY, prompt, Classification, self.meter, timeout=self.seconds)
        )
        return HarmReading(
            answer.intent,
            answer.harm_score,
            by_model=True,
            category="" if answer.category == "none" else answer.category,
            confidence=answer.confidence,
            reasoning=storable(answer.explanation),
            key_terms=tuple(answer.key_terms),
        )
