from dataclasses import dataclass

import numpy as np

from integrations.encoders.embedding import DIMENSIONS, embed_question
from integrations.encoders.encoder import Floats
from safety.models import Precedent

VECTORS_EACH = 2


@dataclass(frozen=True)
class PrecedentIndex:
    """The precedents of one status, in memory."""

    # A precedent's id by its name, in the order of the vectors.
    ids: dict[str, int]
    vectors: Floats

    @classmethod
    def load(cls, status: Precedent.Status) -> "PrecedentIndex":
        rows = list(Precedent.objects.filter(status=status).values_list("name", "pk", "vectors"))
        vectors = np.frombuffer(b"".join(row[2] for row in rows), dtype=np.float32)
        return cls({name.hex: pk for name, pk, _ in rows}, vectors.reshape(-1, DIMENSIONS))

    def nearest(self, text: str) -> dict[str, float]:
        """The name of the nearest precedent, with its cosine similarity."""
        scores = self.vectors @ embed_question(text)
        best = int(scores.argmax())
        return {list(self.ids)[best // VECTORS_EACH]: float(scores[best])}
