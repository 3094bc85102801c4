"""Cross-encoders, which read a question together with a passage. Each is loaded on its first use."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from integrations.encoders.convert import HubModel
from integrations.encoders.encoder import Floats, load
from integrations.text.language import ENGLISH, language_of

# The adapter adds a second logit, for whether the passage answers. benchmarks/reranker trains it.
MODEL = HubModel(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    adapter=Path(__file__).with_name("reranker.safetensors"),
    first_token=True,
)
MULTILINGUAL = HubModel(
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", "1427fd652930e4ba29e8149678df786c240d8825", first_token=True
)
QUESTION_TOKENS = 96
PASSAGE_TOKENS = 352
FIRST_WORD, EVERYDAY_WORDS, WORDS = 2000, 1000, 29_000
# The relevance below which a passage is about something else.
UNRELATED = -9.0
# A relevance is about this many times too large to be log-odds.
SCALE = 3
# A logistic fit of answerable against unanswerable questions, weighed equally, on the corpora in docs/quality.md.
SLOPE, EVEN_ODDS = 0.365, 3.3


class Reading(NamedTuple):
    # How far the passage is on the question's subject, from about -12 to 12.
    relevance: float
    # The log-odds that it answers, and is no near miss. In other languages this only follows the relevance.
    answers: float


def read(question: str, passages: Sequence[str], language: str = "") -> list[Reading]:
    """Give the language if the question may be too short to tell it, as a follow-up is."""
    if not passages:
        return []
    if (language or language_of(question)) == ENGLISH:
        return [Reading(*row) for row in logits(MODEL, question, passages).tolist()]
    return [Reading(logit, logit / SCALE) for [logit] in logits(MULTILINGUAL, question, passages).tolist()]


def chance(relevance: float) -> float:
    """From 0 to 1: how likely it is that the sources answer a question whose best passage has this relevance."""
    return 1 / (1 + math.exp(SLOPE * (EVEN_ODDS - relevance)))


def rarity(word: str) -> float:
    """From 0 for an everyday English word to 1 for a name. BERT's vocabulary lists its words by frequency."""
    tokens = load(MODEL).tokens(word)
    if len(tokens) != 1:
        return 1
    return math.log(max(tokens[0] - FIRST_WORD, EVERYDAY_WORDS) / EVERYDAY_WORDS, WORDS / EVERYDAY_WORDS)


def logits(model: HubModel, question: str, passages: Sequence[str]) -> Floats:
    encoder = load(model)
    asked = encoder.last_tokens(question, QUESTION_TOKENS)
    return encoder.logits([[asked, encoder.first_tokens(passage, PASSAGE_TOKENS)] for passage in passages])
