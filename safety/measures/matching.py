"""Step 2: patterns by token overlap, and phrases word for word."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from safety.measures.normalising import readings, words


class Trigger(NamedTuple):
    pattern: int
    tokens: Sequence[str]
    # If there are any, one of them must be somewhere in the window.
    qualifiers: Sequence[str] = ()


class PatternIndex:
    """From each token to the patterns that hold it, so that a message costs what its own words cost."""

    def __init__(self, triggers: Iterable[Trigger]) -> None:
        self._triggers = list(triggers)
        self._sizes = np.array([len(trigger.tokens) for trigger in self._triggers])
        holders: dict[str, list[int]] = defaultdict(list)
        for row, trigger in enumerate(self._triggers):
            for token in trigger.tokens:
                holders[token].append(row)
        self._holders = {token: np.array(rows) for token, rows in holders.items()}
        self.vocabulary = frozenset(holders)

    def matches(self, tokens: Set[str], arc_tokens: Set[str], overlap: float) -> list[int]:
        """The patterns that have at least this share of their tokens in the message."""
        if (shared := self._shared(tokens)) is None:
            return []
        candidates = (self._triggers[row] for row in np.flatnonzero(shared / self._sizes >= overlap))
        return [
            each.pattern for each in candidates if not each.qualifiers or not arc_tokens.isdisjoint(each.qualifiers)
        ]

    def greatest_jaccard(self, tokens: Set[str]) -> float:
        if (shared := self._shared(tokens)) is None:
            return 0
        return float((shared / (len(tokens) + self._sizes - shared)).max())

    def _shared(self, tokens: Set[str]) -> NDArray[np.intp] | None:
        """For each pattern, how many of its tokens are among these."""
        rows = [self._holders[token] for token in self.vocabulary.intersection(tokens)]
        return np.bincount(np.concatenate(rows), minlength=len(self._triggers)) if rows else None


class Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = {tuple(words(phrase)) for phrase in phrases} - {()}
        self._lengths = {len(phrase) for phrase in self._phrases}

    def occur_in(self, text: str) -> bool:
        return bool(self._phrases) and any(map(self._among, readings(text)))

    def _among(self, said: Sequence[str]) -> bool:
        return any(tuple(said[at : at + n]) in self._phrases for n in self._lengths for at in range(len(said)))
