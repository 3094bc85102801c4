"""A BERT model's last layer, for the first token alone. The other tokens' last states would only be thrown away."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# In front of the names of its weights, in a model's head file.
PREFIX = "last."


class LastLayer:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights = weights
        self._heads, self._epsilon = int(weights[f"{PREFIX}heads"][0]), float(weights[f"{PREFIX}epsilon"][0])

    def __call__(self, inputs: Sequence[Floats]) -> Floats:
        """Each input is the states of a text's tokens before this layer. Gives a row for each."""
        first = np.stack([states[0] for states in inputs])
        first = self._output("attention.output", self._attended(first, inputs), first)
        return self._output("output", _gelu(self._linear("intermediate.dense", first)), first)

    def _attended(self, first: Floats, inputs: Sequence[Floats]) -> Floats:
        """With one query, it is cheaper to project that backwards than to make every token's key and value.

        The keys' bias adds the same to each token's score, so it drops out.
        """
        count, width = first.shape
        keys, values = (
            self._weights[f"{PREFIX}attention.self.{part}.weight"].reshape(self._heads, -1, width)
            for part in ("key", "value")
        )
        queries = self._linear("attention.self.query", first).reshape(count, self._heads, -1).swapaxes(0, 1)
        probes = (queries @ keys).swapaxes(0, 1) / math.sqrt(width / self._heads)
        mixed = np.stack([_softmax(probe @ states.T) @ states for probe, states in zip(probes, inputs, strict=True)])
        attended = (mixed.swapaxes(0, 1) @ values.swapaxes(1, 2)).swapaxes(0, 1).reshape(count, width)
        return attended + self._weights[f"{PREFIX}attention.self.value.bias"]

    def _output(self, name: str, vectors: Floats, residual: Floats) -> Floats:
        summed = self._linear(f"{name}.dense", vectors) + residual
        summed -= summed.mean(axis=1, keepdims=True)
        summed /= np.sqrt(np.square(summed).mean(axis=1, keepdims=True) + self._epsilon)
        norm = f"{PREFIX}{name}.LayerNorm"
        return summed * self._weights[f"{norm}.weight"] + self._weights[f"{norm}.bias"]

    def _linear(self, name: str, vectors: Floats) -> Floats:
        return linear(self._weights, PREFIX + name, vectors)


def linear(weights: Mapping[str, Floats], name: str, vectors: Floats) -> Floats:
    return np.asarray(vectors @ weights[f"{name}.weight"].T + weights[f"{name}.bias"])


def _softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=1, keepdims=True))


def _gelu(x: Floats) -> Floats:
    """NumPy has no `erf`. This usual stand-in is within 0.001."""
    return np.asarray(0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x))))
