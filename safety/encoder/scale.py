"""Turns the encoder's two logits into one score on the scale of Murphy's thresholds."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from integrations.encoders.encoder import Floats

WATCH = 0.30
ESCALATE = 0.60
LOGIT_LIMIT = 4.6  # Training smooths the labels, so the logits level off here.


@dataclass(frozen=True)
class Scale:
    """The logits at which a message is flagged, and escalated."""

    watch_at: float
    escalate_at: float

    @classmethod
    def read(cls, path: Path) -> "Scale":
        return cls(**json.loads(path.read_bytes()))

    def worst(self, logits: Floats) -> float:
        return max(self.score(concern, intent) for concern, intent in logits)

    def score(self, concern: float, intent: float) -> float:
        """Concern decides whether a message is flagged, and intent how far above that it goes."""
        if concern < self.watch_at:
            return float(np.interp(concern, [-LOGIT_LIMIT, self.watch_at], [0, WATCH]))
        return float(np.interp(intent, [-LOGIT_LIMIT, self.escalate_at, LOGIT_LIMIT], [WATCH, ESCALATE, 1]))
