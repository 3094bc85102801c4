from collections.abc import Sequence

from integrations.encoders.convert import HubModel
from integrations.encoders.encoder import load

MODEL = HubModel("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a")
QUESTION_TOKENS = 96
PASSAGE_TOKENS = 320


def relevance(question: str, passages: Sequence[str]) -> list[float]:
    """How well each passage answers the question, as a logit from about -12 to 12."""
    if not passages:
        return []
    encoder = load(MODEL)
    asked = encoder.tokens(question)[-QUESTION_TOKENS:]
    pairs = [[asked, encoder.tokens(passage)[:PASSAGE_TOKENS]] for passage in passages]
    return [float(logit) for logit in encoder.logits(pairs)[:, 0]]
