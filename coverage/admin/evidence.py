"""A thread and a draft's evidence, as the pages show them."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q

from coverage.delivery.suggestions import HOLDING
from coverage.grounding.surroundings import around
from coverage.models import Citation, Message, Run, Thread
from coverage.models.chat import name_authors

THREAD_MESSAGES = 30
CONTEXT_CHARACTERS = 140


@dataclass(frozen=True)
class ShownQuote:
    citation: Citation
    before: str
    after: str

    @property
    def verbatim(self) -> bool:
        return self.citation.claim == self.citation.quote


def conversation(thread: Thread, *including: int) -> list[Message]:
    """A thread's newest messages, oldest first, less the note that a person will look: the reader is that person."""
    holding = thread.posts.filter(once__startswith=HOLDING).values("key")
    newest = thread.messages.exclude(key__in=holding).reverse().values("pk")[:THREAD_MESSAGES]
    return name_authors(Message.objects.filter(Q(pk__in=newest) | Q(pk__in=including)).select_related("channel"))


def screening_of(run: Run) -> dict[str, Any]:
    """What Murphy said of the run's message."""
    return run.events.filter(kind="screened").values_list("details", flat=True).last() or {}


def holding_gate(run: Run) -> str:
    """A redraft or a last check may have had a later word than the run."""
    rulings = run.events.filter(kind__in=["decided", "withdrawn"]).values_list("details__gate", flat=True)
    return str(rulings.last() or run.gate)


def shown_quotes(citations: list[Citation]) -> list[ShownQuote]:
    """Each quote among the words around it, where the index has them."""
    return [_shown_quote(each, *context) for each, context in zip(citations, around(citations), strict=True)]


def _shown_quote(citation: Citation, before: str, after: str) -> ShownQuote:
    if len(before) > CONTEXT_CHARACTERS:
        before = "\u2026" + before[-CONTEXT_CHARACTERS:].partition(" ")[2]
    if len(after) > CONTEXT_CHARACTERS:
        after = after[:CONTEXT_CHARACTERS].rpartition(" ")[0] + "\u2026"
    return ShownQuote(citation, before, after)
