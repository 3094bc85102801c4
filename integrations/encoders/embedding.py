"""Vectors that compare short English texts with each other. Precedents and saved answers store them."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from integrations.encoders.convert import HubModel
from integrations.encoders.encoder import Floats, load

MODEL = HubModel("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
DIMENSIONS = 384
MAX_TOKENS = 254


def embed(texts: Sequence[str]) -> Floats:
    """A unit vector for each text, from its first `MAX_TOKENS` tokens."""
    encoder = load(MODEL)
    states = encoder.states([[encoder.first_tokens(text, MAX_TOKENS)] for text in texts])
    vectors = np.array([each.mean(axis=0) for each in states], dtype=np.float32).reshape(-1, DIMENSIONS)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


@lru_cache(maxsize=256)
def embed_question(text: str) -> Floats:
    """A question's vector, cached because several steps of a run want it."""
    return np.asarray(embed([text])[0])
