"""A second opinion, from a small network that reads the untuned encoder's vector of a text.

Tuning makes an encoder sure of odd things, such as that `mmmm` is abuse. The probe is duller, and errs elsewhere.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from integrations.encoders import embedding
from integrations.encoders.encoder import Floats, load
from integrations.encoders.tokenising import Tokens


def vectors(windows: Sequence[Tokens]) -> Floats:
    means = np.stack([states.mean(axis=0) for states in load(embedding.MODEL).states([[each] for each in windows])])
    return np.asarray(means / means.std(axis=1, keepdims=True))


def logits(windows: Sequence[Tokens], weights: Mapping[str, Floats]) -> Floats:
    hidden = np.maximum(vectors(windows) @ weights["probe.hidden.weight"].T + weights["probe.hidden.bias"], 0)
    return np.asarray(hidden @ weights["probe.output.weight"].T + weights["probe.output.bias"])
