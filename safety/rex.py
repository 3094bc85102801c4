"""Step 7: how far the team's own sources deal with a topic. A security team does discuss exploits."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from integrations.encoders import reranking
from integrations.errors import ServiceError
from integrations.index.relevance import relevance
from integrations.retrieval import retrieve
from integrations.runtime import Runtime
from integrations.sources.base import Indexed, Place
from safety.background import Errand

HIGH, MODERATE = 0.6, 0.3
SECONDS = 10
PASSAGES = 5

T = TypeVar("T")


@dataclass(frozen=True)
class Rex:
    """It asks only the sources that this place may see. Each answer is None if it failed or came too late."""

    runtime: Runtime
    place: Place

    def demand(self, text: str) -> float | None:
        return _in_time(partial(self._demand, text))

    def finds_answer(self, text: str) -> bool | None:
        return _in_time(lambda: self._demand(text) >= HIGH or self._any_passage_answers(text))

    def _demand(self, text: str) -> float:
        sources = self.runtime.sources_for(self.place)
        return relevance(text, [name for name, each in sources.items() if isinstance(each.source, Indexed)])

    def _any_passage_answers(self, text: str) -> bool:
        """This also reaches the sources that have no index."""
        found = retrieve(text, self.runtime.sources_for(self.place), self.place, PASSAGES)
        passages = [f"{each.heading}\n{each.text}" for each in found.evidence if not each.from_chat]
        return any(logit > 0 for logit in reranking.relevance(text, passages))


def _in_time(ask: Callable[[], T]) -> T | None:
    try:
        return Errand("Rex", ask, SECONDS).result()
    except ServiceError:
        return None
