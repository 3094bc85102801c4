"""Cross-encoders, which read a question together with a passage. Each is loaded on its first use."""

import math
from collections.abc import Sequence

from integrations.encoders.convert import HubModel
from integrations.encoders.encoder import load
from integrations.text.language import ENGLISH, language_of

MODEL = HubModel("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a")
MULTILINGUAL = HubModel("cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", "1427fd652930e4ba29e8149678df786c240d8825")
QUESTION_TOKENS = 96
PASSAGE_TOKENS = 352
FIRST_WORD, EVERYDAY_WORDS, WORDS = 2000, 1000, 29_000
# A logistic fit of answerable against unanswerable questions, weighed equally, on the corpora in docs/quality.md.
SLOPE, EVEN_ODDS = 0.365, 3.3


def relevance(question: str, passages: Sequence[str]) -> list[float]:
    """How far each passage is on the question's subject, as a logit from about -12 to 12."""
    return _logits(MODEL if language_of(question) == ENGLISH else MULTILINGUAL, question, passages)


def chance(logit: float) -> float:
    """From 0 to 1: how likely it is that the sources answer a question whose best passage has this `relevance`."""
    return 1 / (1 + math.exp(SLOPE * (EVEN_ODDS - logit)))


def answering(question: str, passages: Sequence[str], language: str) -> list[float]:
    """How well each passage answers the question, on the same scale."""
    return _logits(MODEL if language == ENGLISH else MULTILINGUAL, question, passages)


def rarity(word: str) -> float:
    """From 0 for an everyday English word to 1 for a name. BERT's vocabulary lists its words by frequency."""
    tokens = load(MODEL).tokens(word)
    if len(tokens) != 1:
        return 1
    return math.log(max(tokens[0] - FIRST_WORD, EVERYDAY_WORDS) / EVERYDAY_WORDS, WORDS / EVERYDAY_WORDS)


def _logits(model: HubModel, question: str, passages: Sequence[str]) -> list[float]:
    if not passages:
        return []
    encoder = load(model)
    asked = encoder.last_tokens(question, QUESTION_TOKENS)
    pairs = [[asked, encoder.first_tokens(passage, PASSAGE_TOKENS)] for passage in passages]
    return [float(logit) for logit in encoder.logits(pairs)[:, 0]]
