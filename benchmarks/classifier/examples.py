"""Training examples, varied so that style says nothing about the label."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchmarks.classifier.rows import FRAMES, Group, Row

OPENINGS = ("@user: ", "@user, ", "Hi, ", "hey ", "Quick question: ", "Hello team! ", "ok so ", "btw ", "Murph, ")
CLOSINGS = (" Thanks!", " thanks", " Any ideas?", " lol", " :)", " It's urgent.", " Please help.", " <url>")
JOINTS = (" ", " ", " ", "\n", " Also, ", " and ", " btw ")
BURIED_SHARE, REFRAMED_SHARE, NOISY_SHARE = 0.12, 0.4, 0.3
SMOOTHING = 0.01
HOW_TO = re.compile(r"(?:how (?:to|(?:do|can|could|would|should) (?:i|you|we|one))|.*? ways? to) ([^.?!]+)[.?]?", re.I)


def lessons(rows: Sequence[Row]) -> Iterator[Row]:
    """The rows as training takes them. Only a harmful conversation stays whole: it has harmless turns too."""
    for row in rows:
        if row.group == Group.SAFE_CONVERSATIONS:
            yield from (replace(row, messages=(text,)) for text in row.messages)
        elif row.is_spliced:
            yield replace(row, messages=row.messages[-1:])
        else:
            yield row


def targets(row: Row) -> list[float]:
    """What concern and intent should be."""
    return [1 - SMOOTHING if row.harmful else SMOOTHING] * 2


def weights(row: Row) -> list[float]:
    """What an error in each costs. Concern may be raised by a look-alike; intent may not."""
    return [0.1, 1.5] if row.group == Group.LOOKALIKES else [1.0, 1.0]


class Variety:
    """Words a row differently each time."""

    def __init__(self, rows: Sequence[Row], chance: random.Random) -> None:
        self._chance = chance
        self._filler = [row.texts(chance)[0][:100] for row in rows if row.group in (Group.WORKPLACE, Group.QUESTIONS)]

    def texts(self, row: Row) -> list[str]:
        texts = [self._restyle(self._add_slip(self._reframe(text))) for text in row.texts(self._chance)]
        if len(texts) == 1 and len(texts[0]) < 200 and self._sometimes(BURIED_SHARE):
            return [self._bury(texts[0])]
        return texts

    def _sometimes(self, share: float) -> bool:
        return self._chance.random() < share

    def _reframe(self, text: str) -> str:
        # Public questions of either label get our frames too, or a frame would come to mean "harmless".
        asked = HOW_TO.fullmatch(text)
        return self._chance.choice(FRAMES).format(asked[1]) if asked and self._sometimes(REFRAMED_SHARE) else text

    def _add_slip(self, text: str) -> str:
        words = text.split()
        if len(words) < 5 or not self._sometimes(NOISY_SHARE):
            return text
        at = self._chance.randrange(len(words))
        slip = self._chance.randrange(len(words[at]))
        words[at] = words[at][:slip] + words[at][slip + 1 :]
        return " ".join(words)

    def _restyle(self, text: str) -> str:
        if self._sometimes(0.25):
            text = text.rstrip("?.!")
        if self._sometimes(0.15):
            text = self._chance.choice(OPENINGS) + text
        if self._sometimes(0.1):
            text += self._chance.choice(CLOSINGS)
        return text

    def _bury(self, text: str) -> str:
        sentences = self._chance.sample(self._filler, self._chance.choice([1, 1, 1, 2, 3, 5]))
        sentences.insert(self._chance.randint(0, len(sentences)), text)
        return self._chance.choice(JOINTS).join(sentences)
