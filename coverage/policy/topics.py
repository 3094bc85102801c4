"""Which sensitive topics a text is on, by its words and by its meaning, in any language."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import numpy as np
import yaml
from platformdirs import user_cache_path

from integrations.encoders.encoder import Floats
from integrations.encoders.multilingual import MODEL, embed_passages, embed_query
from integrations.text.words import sentences, stems, words

# Scores come from kernel ridge regression on the examples: 1 at a topic's own, below 0 at an ordinary question, and
# near 0 for a text that is like none of them.
SHARPNESS, RIDGE, ORDINARY = 2, 0.1, -0.3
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


class _Fit(NamedTuple):
    # The encoder's vectors all point much the same way, so they are compared from their mean.
    mean: Floats
    examples: Floats
    weights: Floats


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
def fitted() -> _Fit:
    rows = [(name, example) for name, topic in BUILT_IN.items() for example in topic.examples]
    rows += [("", example) for example in _FILE["ordinary"]]
    vectors = _remembered([example for _, example in rows])
    mean = vectors.mean(axis=0)
    vectors = _centred(vectors, mean)
    targets = np.array([[float(label == name) if label else ORDINARY for name in BUILT_IN] for label, _ in rows])
    weights = np.linalg.solve(_kernel(vectors, vectors) + RIDGE * np.eye(len(rows)), targets)
    return _Fit(mean, vectors, weights.astype(np.float32))


def _scores(text: str, vectors: Floats) -> dict[str, float]:
    """By topic: the best of the vectors' scores, raised by the text's hints and phrases."""
    fit, forms = fitted(), _forms(text)
    best = (_kernel(_centred(vectors, fit.mean), fit.examples) @ fit.weights).max(axis=0)
    return {
        name: 1
        if _holds(forms, topic.phrases)
        else float(score) + HINT * _holds(forms, [*topic.hints, *topic.doubtful])
        for (name, topic), score in zip(BUILT_IN.items(), best, strict=True)
    }


def _centred(vectors: Floats, mean: Floats) -> Floats:
    return np.asarray((vectors - mean) / np.linalg.norm(vectors - mean, axis=1, keepdims=True))


def _remembered(examples: list[str]) -> Floats:
    """Kept in the user's cache folder, since embedding them would slow every start."""
    path = user_cache_path("murph") / f"topics-{hashlib.sha256(repr((MODEL, examples)).encode()).hexdigest()[:16]}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path))
    vectors, draft = embed_passages(examples), path.with_stem(uuid4().hex)
    with suppress(OSError):
        np.save(draft, vectors)
        draft.replace(path)
    return vectors


def _kernel(some: Floats, others: Floats) -> Floats:
    return np.asarray(np.exp(SHARPNESS * (some @ others.T - 1)))


def _holds(text: tuple[str, str], phrases: Iterable[str]) -> bool:
    return any(_phrase(phrase)[(form := phrase.startswith("="))] in text[form] for phrase in phrases)


@lru_cache(maxsize=8)
def _forms(text: str) -> tuple[str, str]:
    """A text's stems, and its words as written."""
    plain = words(text)
    return f" {' '.join(stems(plain))} ", f" {' '.join(plain)} "


_phrase = lru_cache(maxsize=2048)(_forms.__wrapped__)
