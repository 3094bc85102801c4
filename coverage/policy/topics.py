"""Which sensitive topics a text is on, by its words and by its meaning, in any language."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml

from coverage.policy.regression import ORDINARY, OWN, Regression, vectors_of
from integrations.encoders.encoder import Floats
from integrations.encoders.multilingual import embed_passages, embed_query
from integrations.text.words import sentences, stems, words

# On the scale of `regression`.
SURE, POSSIBLE = 0.48, 0.25
# What one of a topic's hints adds.
HINT = 0.2
# A draft is long and is no question, so it must score higher.
IN_DRAFT = 0.4
MAX_SENTENCES = 12


@dataclass(frozen=True)
class Topic:
    means: str
    phrases: list[str]
    hints: list[str]
    examples: list[str]
    doubtful: Sequence[str] = ()
    question_only: bool = False
    sure_from: float = SURE


class Found(NamedTuple):
    """A blocked topic that is only possible goes to a person, so that a false alarm does not lose the question."""

    sure: tuple[str, ...]
    possible: tuple[str, ...]


_SOURCE = Path(__file__).with_name("topics.yaml").read_bytes()
_FILE = yaml.load(_SOURCE, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
BUILT_IN = {name: Topic(**topic) for name, topic in _FILE["topics"].items()}
_LABELLED = [(name, example) for name, topic in BUILT_IN.items() for example in topic.examples]
_LABELLED += [("", example) for example in _FILE["ordinary"]]


def find(question: str, draft: str) -> Found:
    """The built-in topics of a question and its draft. The draft alone makes none of them sure."""
    # In a longer message, one sensitive sentence is lost in the vector of the whole.
    parts = [part for part in sentences(question)[-MAX_SENTENCES:] if part != question]
    asked = _scores(question, np.vstack([embed_query(question), embed_passages(parts)]))
    drafted = _scores(draft, embed_passages([draft])) if draft else dict.fromkeys(BUILT_IN, 0.0)
    forms = _forms(question)
    sure = [name for name, topic in BUILT_IN.items() if asked[name] >= topic.sure_from]
    possible = [
        name
        for name, topic in BUILT_IN.items()
        if asked[name] >= POSSIBLE
        or _holds(forms, topic.doubtful)
        or (drafted[name] >= IN_DRAFT and not topic.question_only)
    ]
    return Found(tuple(sure), tuple(name for name in possible if name not in sure))


def among(wanted: Iterable[str], detected: Iterable[str], text: str) -> list[str]:
    """Which of a profile's topics apply. One that is not built in is a phrase to look for."""
    own = [topic for topic in wanted if topic not in BUILT_IN]
    forms = _forms(text if own else "")
    return sorted({*set(wanted).intersection(detected), *(topic for topic in own if _holds(forms, [topic]))})


def describe(topic: str) -> str:
    return BUILT_IN[topic].means if topic in BUILT_IN else topic


@cache
def fitted() -> Regression:
    targets = [
        [OWN if label == name else 0 for name in BUILT_IN] if label else [ORDINARY] * len(BUILT_IN)
        for label, _ in _LABELLED
    ]
    return Regression(example_vectors(), targets)


def example_vectors() -> Floats:
    return vectors_of([example for _, example in _LABELLED])


def _scores(text: str, vectors: Floats) -> dict[str, float]:
    """By topic: the best of the vectors' scores, raised by the text's hints and phrases."""
    forms, scores = _forms(text), {}
    for (name, topic), score in zip(BUILT_IN.items(), fitted().scores(vectors), strict=True):
        hint = HINT if _holds(forms, [*topic.hints, *topic.doubtful]) else 0
        scores[name] = OWN if _holds(forms, topic.phrases) else score + hint
    return scores


def _holds(text: tuple[str, str], phrases: Iterable[str]) -> bool:
    """Whether the text has one of the phrases: as written if that starts with "=", and otherwise in any form."""
    stemmed, written = text
    return any(_phrase(each)[1] in written if each.startswith("=") else _phrase(each)[0] in stemmed for each in phrases)


@lru_cache(maxsize=8)
def _forms(text: str) -> tuple[str, str]:
    """A text's stems, and its words as written."""
    plain = words(text)
    return f" {' '.join(stems(plain))} ", f" {' '.join(plain)} "


_phrase = lru_cache(maxsize=2048)(_forms.__wrapped__)
