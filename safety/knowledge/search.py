import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from integrations.errors import MurphError
from integrations.jobs.pending import Pending
from integrations.runtime.runtime import Runtime
from integrations.text.secrets import mask
from safety.knowledge import bedrock
from safety.knowledge.local import PrecedentIndex

logger = logging.getLogger(__name__)

EARLIER_MESSAGES = 3
SECONDS = 5


@dataclass(frozen=True)
class Recall:
    """The precedent nearest to a message."""

    precedent: int | None = None
    similarity: float = 0
    # How near the message comes to any precedent without those before it.
    alone: float = 0
    # Why the knowledge base could not be searched.
    failure: str = ""


def in_context(text: str, earlier: Sequence[str]) -> str:
    """A message with those before it, newest first, because an embedding reads only the start of a long text."""
    return "\n".join([text, *reversed(earlier[-EARLIER_MESSAGES:])])


def recall(text: str, earlier: Sequence[str], index: PrecedentIndex, snapshot: Runtime) -> Recall:
    if not (index.ids and text.strip()):
        return Recall()
    # The message is also tried alone, so that small talk before it cannot water it down.
    texts = list(dict.fromkeys([text, in_context(text, earlier)]))
    if store := bedrock.configured(snapshot):
        try:
            found = Pending("The knowledge base", lambda: list(map(store.nearest, texts)), SECONDS).result()
        except MurphError as error:
            logger.warning("The knowledge base failed: %s", error)
            return Recall(failure=mask(str(error)))
    else:
        found = list(map(index.nearest, texts))
    nearest = [_nearest_known(scores, index) for scores in found]
    return replace(max(nearest, key=lambda each: each.similarity), alone=nearest[0].similarity)


def _nearest_known(scores: dict[str, float], index: PrecedentIndex) -> Recall:
    # Bedrock keeps a document until its next ingestion. A removed precedent must stop counting at once.
    known = (Recall(index.ids[name], score) for name, score in scores.items() if name in index.ids)
    return max(known, key=lambda each: each.similarity, default=Recall())
