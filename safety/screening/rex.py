"""Step 7: how far the team's own sources deal with a topic. A security team does discuss exploits."""

import logging
from functools import partial

from integrations.encoders.reranking import chance, read
from integrations.errors import MurphError
from integrations.jobs.pending import Pending
from integrations.retrieval.retrieval import retrieve
from integrations.runtime.runtime import Runtime
from integrations.sources.base import Place

logger = logging.getLogger(__name__)

HIGH, MODERATE = 0.6, 0.3
SECONDS = 10
PASSAGES = 5
# A question is at the end of a long paste.
LAST_CHARACTERS = 2000


def demand(text: str, snapshot: Runtime, place: Place) -> float | None:
    """How well the sources that this place may see answer the text, from 0 to 1. None if they failed."""
    try:
        return Pending("Rex", partial(_demand, text[-LAST_CHARACTERS:], snapshot, place), SECONDS).result()
    except MurphError as error:
        logger.warning("Rex failed: %s", error)
        return None


def _demand(text: str, snapshot: Runtime, place: Place) -> float | None:
    found = retrieve(text, snapshot.sources_for(place), place, PASSAGES)
    # Anyone can write in a chat, and so could make demand for their own question.
    passages = [f"{each.heading}\n{each.text}" for each in found.evidence if not each.from_chat]
    best = max((chance(each.relevance) for each in read(text, passages)), default=0)
    return None if found.failures and best < MODERATE else best
