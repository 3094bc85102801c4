"""Scores a text by the labelled examples that it is like: kernel ridge regression on their vectors.

A score is 1 at an example of its own kind, below 0 at any other example, and near 0 for a text that is like none.
"""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from uuid import uuid4

import numpy as np
from platformdirs import user_cache_path

from integrations.encoders.encoder import Floats
from integrations.encoders.multilingual import MODEL, embed_passages

SHARPNESS, RIDGE = 2, 0.1
# The targets of an example that is of a kind, and of one that is of none.
OWN, ORDINARY = 1.0, -0.3


class Regression:
    """`targets` has a row for each example, and a column for each kind."""

    def __init__(self, examples: Floats, targets: Sequence[Sequence[float]]) -> None:
        # The encoder's vectors all point much the same way, so they are compared from their mean.
        self._mean = examples.mean(axis=0)
        self._examples = self._centred(examples)
        weights = np.linalg.solve(self._kernel(examples) + RIDGE * np.eye(len(examples)), np.array(targets))
        self._weights = weights.astype(np.float32)

    def scores(self, vectors: Floats) -> list[float]:
        """For each kind, the best score of these vectors."""
        return [float(best) for best in (self._kernel(vectors) @ self._weights).max(axis=0)]

    def _kernel(self, vectors: Floats) -> Floats:
        return np.asarray(np.exp(SHARPNESS * (self._centred(vectors) @ self._examples.T - 1)))

    def _centred(self, vectors: Floats) -> Floats:
        return np.asarray((vectors - self._mean) / np.linalg.norm(vectors - self._mean, axis=1, keepdims=True))


def vectors_of(examples: list[str]) -> Floats:
    """The examples' vectors, kept in the user's cache folder, since embedding them would slow every start."""
    path = user_cache_path("murph") / f"topics-{hashlib.sha256(repr((MODEL, examples)).encode()).hexdigest()[:16]}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path))
    vectors, draft = embed_passages(examples), path.with_stem(uuid4().hex)
    with suppress(OSError):
        np.save(draft, vectors)
        draft.replace(path)
    return vectors
