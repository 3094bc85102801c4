"""Whether two questions ask the same thing."""

from collections.abc import Sequence

import numpy as np

from integrations.encoders.embedding import DIMENSIONS, embed_question
from integrations.encoders.encoder import Floats

# The cosine from which two wordings count as one question.
ALIKE = 0.7

Stored = bytes | memoryview


def vector_of(question: str) -> bytes:
    return embed_question(question).tobytes()


def matrix(stored: Sequence[Stored]) -> Floats:
    return np.frombuffer(b"".join(stored), dtype=np.float32).reshape(-1, DIMENSIONS)


def nearest(vector: bytes, candidates: Sequence[tuple[int, Stored]]) -> int | None:
    """The id of the candidate that is most like the vector, if any is alike."""
    scores = matrix([stored for _, stored in candidates]) @ matrix([vector])[0]
    return candidates[int(scores.argmax())][0] if len(scores) and scores.max() >= ALIKE else None
