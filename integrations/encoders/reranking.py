import math
from collections.abc import Sequence

from integrations.encoders.convert import HubModel
from integrations.encoders.encoder import load

MODEL = HubModel("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a")
QUESTION_TOKENS = 96
PASSAGE_TOKENS = 320
# A logistic fit of answerable against unanswerable questions, weighed equally, on the corpora in docs/quality.md.
SLOPE, EVEN_ODDS = 0.365, 3.3


def relevance(question: str, passages: Sequence[str]) -> list[float]:
    """How well each passage answers the question, as a logit from about -12 to 12."""
    if not passages:
        return []
    encoder = load(MODEL)
    asked = encoder.tokens(question)[-QUESTION_TOKENS:]
    pairs = [[asked, encoder.tokens(passage)[:PASSAGE_TOKENS]] for passage in passages]
    return [float(logit) for logit in encoder.logits(pairs)[:, 0]]


def chance(logit: float) -> float:
    """From 0 to 1: how likely it is that the sources answer a question whose best passage has this `relevance`."""
    return 1 / (1 + math.exp(SLOPE * (EVEN_ODDS - logit)))
