"""Chooses the parts of a message that the encoder reads, so that its cost has a ceiling."""

import numpy as np

from integrations.encoders.encoder import Floats

WINDOW, OVERLAP = 126, 30
# A message of up to this many tokens is read whole.
WHOLE = 1100
PEAKS, PEAK_WINDOW, PEAK_SPAN = 24, 56, 12
# Words that speak for harmlessness must not cancel the harm beside them.
LEAST_WEIGHT = -0.2


def windows(tokens: list[int], weights: Floats) -> list[list[int]]:
    """All of a message in overlapping windows, or of a long one its two ends and its most alarming stretches.

    `weights` says how alarming each token of the vocabulary is.
    """
    if len(tokens) > WHOLE:
        return [tokens[:PEAK_WINDOW], tokens[-PEAK_WINDOW:], *_peaks(tokens, weights)]
    # The last window is a full one too: a few words out of context score wildly.
    last = max(len(tokens) - WINDOW, 0)
    return [tokens[start : start + WINDOW] for start in (*range(0, last, WINDOW - OVERLAP), last)]


def _peaks(tokens: list[int], weights: Floats) -> list[list[int]]:
    alarm = np.convolve(np.maximum(weights[tokens], LEAST_WEIGHT), np.ones(PEAK_SPAN), "same")
    # By the tokens at each peak, so that one line, repeated, cannot use up the windows.
    found: dict[tuple[int, ...], list[int]] = {}
    while len(found) < PEAKS and np.isfinite(alarm[peak := int(alarm.argmax())]):
        start = min(max(peak - PEAK_WINDOW // 2, 0), len(tokens) - PEAK_WINDOW)
        middle = tokens[max(peak - PEAK_SPAN // 2, 0) : peak + PEAK_SPAN // 2]
        found.setdefault(tuple(middle), tokens[start : start + PEAK_WINDOW])
        alarm[max(peak - PEAK_SPAN, 0) : peak + PEAK_SPAN] = -np.inf
    return list(found.values())
