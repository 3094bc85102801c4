"""Which sensitive topics a text is on, by its words and by its meaning."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import numpy as np
import yaml
from platformdirs import user_cache_path

from integrations.encoders.embedding import MODEL, embed, embed_question
from integrations.encoders.encoder import Floats
from integrations.text.words import sentences, stems, words

# Scores come from kernel ridge regression on the examples: 1 at a topic's own, below 0 at an ordinary question, and
# near 0 for a text that is like none of them.
SHARPNESS, RIDGE, ORDINARY = 3, 0.1, -0.3
SURE, POSSIBLE = 0.4, 0.25
MAX_SENTENCES = 12


@dataclass(frozen=True)
class Topic:
    means: str
    phrases: list[str]
    hints: list[str]
    examples: list[str]


class Found(NamedTuple):
    """A blocked topic that is only possible goes to a person, so that a false alarm does not lose the question."""

    sure: tuple[str, ...]
    possible: tuple[str, ...]


_SOURCE = Path(__file__).with_name("topics.yaml").read_bytes()
_FILE = yaml.load(_SOURCE, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
BUILT_IN = {name: Topic(**topic) for name, topic in _FILE["topics"].items()}


def find(question: str, draft: str) -> Found:
    """The built-in topics of a question and its draft. The draft alone makes none of them sure."""
    # In a longer message, one sensitive sentence is lost in the vector of the whole.
    parts = [part for part in sentences(question)[-MAX_SENTENCES:] if part != question]
    examples, weights = fitted()
    vectors = np.vstack([embed_question(question), embed(parts + [draft] * bool(draft))])
    scores = _kernel(vectors, examples) @ weights
    text, drafted, sure, possible = _forms(question), _forms(draft), [], []
    for name, asked, anywhere in zip(BUILT_IN, scores[: len(parts) + 1].max(axis=0), scores.max(axis=0), strict=True):
        hinted = _holds(text, BUILT_IN[name].hints)
        if asked >= (POSSIBLE if hinted else SURE) or _holds(text, BUILT_IN[name].phrases):
            sure.append(name)
        elif hinted or _holds(drafted, BUILT_IN[name].phrases) or anywhere >= POSSIBLE:
            possible.append(name)
    return Found(tuple(sure), tuple(possible))


def among(wanted: Iterable[str], detected: Iterable[str], text: str) -> list[str]:
    """Which of a profile's topics apply. One that is not built in is a phrase to look for."""
    own = [topic for topic in wanted if topic not in BUILT_IN]
    forms = _forms(text if own else "")
    return sorted({*set(wanted).intersection(detected), *(topic for topic in own if _holds(forms, [topic]))})


def describe(topic: str) -> str:
    return BUILT_IN[topic].means if topic in BUILT_IN else topic


@cache
def fitted() -> tuple[Floats, Floats]:
    """The examples' vectors and their weights."""
    rows = [(name, example) for name, topic in BUILT_IN.items() for example in topic.examples]
    rows += [("", example) for example in _FILE["ordinary"]]
    vectors = _remembered([example for _, example in rows])
    targets = np.array([[float(label == name) if label else ORDINARY for name in BUILT_IN] for label, _ in rows])
    weights = np.linalg.solve(_kernel(vectors, vectors) + RIDGE * np.eye(len(rows)), targets)
    return vectors, weights.astype(np.float32)


def _remembered(examples: list[str]) -> Floats:
    """Kept in the user's cache folder, since embedding them would slow every start."""
    path = user_cache_path("murph") / f"topics-{hashlib.sha256(repr((MODEL, examples)).encode()).hexdigest()[:16]}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path))
    vectors, draft = embed(examples), path.with_stem(uuid4().hex)
    with suppress(OSError):
        np.save(draft, vectors)
        draft.replace(path)
    return vectors


def _kernel(some: Floats, others: Floats) -> Floats:
    return np.asarray(np.exp(SHARPNESS * (some @ others.T - 1)))


def _holds(text: tuple[str, str], phrases: Iterable[str]) -> bool:
    return any(_phrase(phrase)[(form := phrase.startswith("="))] in text[form] for phrase in phrases)


def _forms(text: str) -> tuple[str, str]:
    """Its stems, and its words as written."""
    plain = words(text)
    return f" {' '.join(stems(plain))} ", f" {' '.join(plain)} "


_phrase = lru_cache(maxsize=2048)(_forms)
