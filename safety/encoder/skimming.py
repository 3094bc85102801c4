"""Chooses the parts of a message that the encoder reads, so that harm is not watered down and the cost has a ceiling.

`weights` says how alarming each token of the vocabulary is.
"""

import numpy as np

from integrations.encoders.encoder import Floats
from integrations.encoders.tokenising import Tokens

# A message of up to this many tokens is read in one piece, and one of up to `WHOLE` in windows.
ONE_PIECE, WHOLE = 126, 1000
WINDOW, OVERLAP = 56, 16
PEAKS, PEAK_SPAN = 20, 12
SENTENCES, LEAST_ALARM = 8, 1.0
# Words that speak for harmlessness must not cancel the harm beside them.
LEAST_WEIGHT = -0.2


def windows(tokens: Tokens, weights: Floats) -> list[Tokens]:
    """All of a message, or of a long one its two ends and its most alarming stretches."""
    if len(tokens) <= ONE_PIECE:
        return [tokens]
    if len(tokens) > WHOLE:
        return [tokens[:WINDOW], tokens[-WINDOW:], *_peaks(tokens, weights)]
    # The last window is a full one too: a few words out of context score wildly.
    last = len(tokens) - WINDOW
    return [tokens[start : start + WINDOW] for start in (*range(0, last, WINDOW - OVERLAP), last)]


def alarming_sentences(tokens: Tokens, weights: Floats, stops: Tokens) -> list[Tokens]:
    """The sentences to read alone as well, if there is more than one. Each ends in one of `stops`."""
    starts = [0, *(at for at, token in enumerate(tokens[:-1], 1) if token in stops)]
    if len(starts) == 1:
        return []
    alarms = np.add.reduceat(_alarms(tokens, weights), starts).tolist()
    found = {
        tuple(tokens[start:end]): alarm
        for start, end, alarm in zip(starts, [*starts[1:], len(tokens)], alarms, strict=True)
        if alarm >= LEAST_ALARM and end - start <= WINDOW
    }
    return [list(sentence) for sentence in sorted(found, key=found.__getitem__)[-SENTENCES:]]


def _peaks(tokens: Tokens, weights: Floats) -> list[Tokens]:
    alarm = np.convolve(_alarms(tokens, weights), np.ones(PEAK_SPAN), "same")
    # By the tokens at each peak, so that one line, repeated, cannot use up the windows.
    found: dict[tuple[int, ...], Tokens] = {}
    while len(found) < PEAKS and np.isfinite(alarm[peak := int(alarm.argmax())]):
        start = min(max(peak - WINDOW // 2, 0), len(tokens) - WINDOW)
        middle = tokens[max(peak - PEAK_SPAN // 2, 0) : peak + PEAK_SPAN // 2]
        found.setdefault(tuple(middle), tokens[start : start + WINDOW])
        alarm[max(peak - PEAK_SPAN, 0) : peak + PEAK_SPAN] = -np.inf
    return list(found.values())


def _alarms(tokens: Tokens, weights: Floats) -> Floats:
    return np.asarray(np.maximum(weights[tokens], LEAST_WEIGHT))
