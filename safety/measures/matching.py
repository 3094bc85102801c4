"""Step 2: patterns, matched by token overlap."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Trigger(NamedTuple):
    pattern: int
    tokens: Sequence[str]
    # If there are any, one of them must be somewhere in the window.
    qualifiers: Sequence[str] = ()
    # The pattern's words as they were typed.
    words: Sequence[str] = ()


class PatternIndex:
    """An index from each token to the patterns that hold it, so a message costs what its words cost."""

    def __init__(self, triggers: Iterable[Trigger]) -> None:
        self._triggers = list(triggers)
        self._sizes = np.array([len(trigger.tokens) for trigger in self._triggers])
        holders: dict[str, list[int]] = defaultdict(list)
        for row, trigger in enumerate(self._triggers):
            for token in trigger.tokens:
                holders[token].append(row)
        self._holders = {token: np.array(rows) for token, rows in holders.items()}
        self.vocabulary = frozenset(holders)
        self.qualifiers = frozenset(token for trigger in self._triggers for token in trigger.qualifiers)
        self.words = {trigger.pattern: trigger.words for trigger in self._triggers}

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
