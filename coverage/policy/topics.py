"""Which sensitive topics a text is on, by its words and by its meaning."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import yaml

from integrations.encoders.embedding import embed, embed_question
from integrations.encoders.encoder import Floats
from integrations.words import sentences, stems, words

SIMILARITY = 0.55
MAX_SENTENCES = 12


@dataclass(frozen=True)
class Topic:
    means: str
    phrases: list[str]
    examples: list[str]


_FILE = yaml.safe_load(Path(__file__).with_name("topics.yaml").read_bytes())
BUILT_IN = {name: Topic(**topic) for name, topic in _FILE["topics"].items()}


def detect(question: str, draft: str) -> tuple[str, ...]:
    """The built-in topics of a question and its draft."""
    # In a longer message, one sensitive sentence is lost in the vector of the whole.
    parts = [part for part in sentences(question)[-MAX_SENTENCES:] if part != question] + [draft] * bool(draft)
    labels, examples = example_vectors()
    scores = np.vstack([embed_question(question), embed(parts)]) @ examples.T
    by_meaning = {labels[row.argmax()] for row in scores if row.max() >= SIMILARITY}
    text = _stemmed(f"{question}\n{draft}")
    return tuple(
        name
        for name, topic in BUILT_IN.items()
        if name in by_meaning or any(_phrase(phrase) in text for phrase in topic.phrases)
    )


def among(wanted: Iterable[str], detected: Iterable[str], text: str) -> list[str]:
    """Which of a profile's topics apply. One that is not built in is a phrase to look for."""
    return [
        topic
        for topic in sorted(wanted)
        if topic in detected or (topic not in BUILT_IN and _phrase(topic) in _stemmed(text))
    ]


def describe(topic: str) -> str:
    return BUILT_IN[topic].means if topic in BUILT_IN else topic


@cache
def example_vectors() -> tuple[list[str], Floats]:
    rows = [(name, example) for name, topic in BUILT_IN.items() for example in topic.examples]
    rows += [("", example) for example in _FILE["ordinary"]]
    return [name for name, _ in rows], embed([example for _, example in rows])


def _stemmed(text: str) -> str:
    return f" {' '.join(stems(words(text)))} "


_phrase = lru_cache(maxsize=2048)(_stemmed)
