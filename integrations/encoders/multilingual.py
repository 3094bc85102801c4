"""Vectors that bring a question in any language near the passage that answers it. The index stores them."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from integrations.encoders.convert import HubModel
from integrations.encoders.encoder import Floats, load

MODEL = HubModel(
    "ibm-granite/granite-embedding-107m-multilingual",
    "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    first_token=True,
    threads=16,
)
DIMENSIONS = 384
PASSAGE_TOKENS = 384
QUESTION_TOKENS = 160


def embed_passages(texts: Sequence[str]) -> Floats:
    # Logs and generated pages repeat themselves.
    places = {text: at for at, text in enumerate(dict.fromkeys(texts))}
    return _embed(list(places), PASSAGE_TOKENS)[[places[text] for text in texts]]


@lru_cache(maxsize=256)
def embed_query(text: str) -> Floats:
    return np.asarray(_embed([text], QUESTION_TOKENS)[0])


def _embed(texts: Sequence[str], tokens: int) -> Floats:
    if not texts:
        return np.empty((0, DIMENSIONS), np.float32)
    encoder = load(MODEL)
    vectors = encoder.first_states([[encoder.first_tokens(text, tokens)] for text in texts])
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
