"""Step 4: code, not a model turn, plans the first retrieval."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from coverage.gathering.corrected import uncorrected
from coverage.gathering.inquiry import Inquiry
from coverage.gathering.search_terms import earlier_subject, searched_for
from coverage.policy.intents import asks_about_now
from coverage.skills.choosing import Chosen
from integrations.retrieval import retrieval
from integrations.retrieval.reading import Retrieval
from integrations.retrieval.retrieval import Target, retrieve
from integrations.sources.base import Evidence
from integrations.sources.links import without_links
from integrations.text.secrets import mask

PASSAGES_FOR_A_MODEL = 13
# A model is paid to read, and a passage whose match is this far below the best one's hardly ever holds the answer.
MARGIN_FOR_A_MODEL = 0.25
PASSAGES_TO_RERANK = 6
LINKS = 3
# The search's match from which a passage is near the subject, where no reranker reads it.
NEAR = 0.76
THREAD = "thread"


@dataclass
class Gathered:
    """Everything read during a run. The model's tools add to it."""

    query: str
    evidence: list[Evidence] = field(default_factory=list)
    # Guidance for the model that is not evidence: memory and alerts.
    context: list[str] = field(default_factory=list)
    # Some of the context is not for outsiders.
    internal_context: bool = False
    skills: Chosen = field(default_factory=Chosen)
    # The message before the question, if it follows one.
    earlier: str = ""
    # Why a source gave nothing, by its name.
    failures: dict[str, str] = field(default_factory=dict)
    # The source that failed to give the document most likely to hold the answer.
    missed: str = ""
    # The source and key of each of the team's documents that the question or its thread names, found or not.
    named: set[tuple[str, str]] = field(default_factory=set)
    # Up to three passages of the team's sources that are near the subject, best first.
    nearby: list[Evidence] = field(default_factory=list)

    @property
    def in_thread(self) -> str:
        return f"{self.earlier} {self.query}".lstrip()

    @property
    def internal(self) -> bool:
        return self.internal_context or not all(evidence.public for evidence in self.evidence)

    def strays(self, cited: list[Evidence]) -> bool:
        """Whether a draft speaks of another ticket in place of what was named."""
        on_subject = not self.named or any((each.source, each.document) in self.named for each in cited)
        return not on_subject and any(each.ticket for each in cited)

    def documents(self) -> list[dict[str, str]]:
        found = dict.fromkeys((each.source, each.document) for each in self.evidence if each.source != THREAD)
        return [{"source": source, "document": document} for source, document in found]


def gather(inquiry: Inquiry) -> Gathered:
    gathered = Gathered(searched_for(inquiry.question), earlier=earlier_subject(inquiry.history))
    look_up(inquiry, gathered)
    gathered.nearby = worth_linking(each for each in gathered.evidence if each.preferred or (each.match or 0) >= NEAR)
    gathered.evidence += [
        Evidence(THREAD, message.key, f"{message.actor} in this thread", message.text, public=True, from_chat=True)
        for message in inquiry.history
        if not message.from_murph
    ]
    return gathered


def worth_linking(passages: Iterable[Evidence]) -> list[Evidence]:
    """The first few sections, less what anyone could have written and what no longer holds."""
    sections: dict[tuple[str, str, str], Evidence] = {}
    for each in passages:
        if not (each.from_chat or each.untrusted or each.outdated):
            sections.setdefault((each.source, each.document, each.heading), each)
    return list(sections.values())[:LINKS]


def look_up(inquiry: Inquiry, gathered: Gathered) -> None:
    """Read the sources that this channel may see, and the documents that the question or its thread names."""
    sources = inquiry.runtime.sources_for(inquiry.place)
    by_model = inquiry.runtime.model("draft")
    limit, margin = (PASSAGES_FOR_A_MODEL, MARGIN_FOR_A_MODEL) if by_model else (PASSAGES_TO_RERANK, math.inf)
    named = named_in(inquiry, inquiry.question)
    # Another ticket's state would read as an answer about the one that was named.
    searched = {name: each for name, each in sources.items() if all(each is not source for source, _ in named)}
    named = named or _named_earlier(inquiry)
    gathered.named = {(source.name, key) for source, key in named if not source.outside}
    thorough = asks_about_now(gathered.query)
    query, in_thread = (without_links(text) if named else text for text in (gathered.query, gathered.in_thread))
    found = retrieve(
        query, searched, inquiry.place, limit, in_thread=in_thread, named=named, thorough=thorough, margin=margin
    )
    take(inquiry, gathered, found, list(sources))
    if found.named:
        gathered.query, gathered.earlier = (_renamed(text, found.named) for text in (gathered.query, gathered.earlier))


def look_outside(inquiry: Inquiry, gathered: Gathered) -> bool:
    """Search the web, where this channel may. Returns whether that found anything."""
    sources = inquiry.runtime.sources_for(inquiry.place)
    names = [each.name for each in retrieval.web_searchers(sources)]
    return bool(names and take(inquiry, gathered, retrieval.search_web(inquiry.question, sources), names))


def take(inquiry: Inquiry, gathered: Gathered, found: Retrieval, sources: list[str]) -> list[Evidence]:
    """Record a retrieval on the run, and return what is new in it."""
    standing = uncorrected(found.evidence, inquiry.runtime.sources_for(inquiry.place), inquiry.place)
    new = [evidence for evidence in standing if evidence not in gathered.evidence]
    gathered.evidence += new
    gathered.failures |= found.failures
    gathered.missed = gathered.missed or found.missed
    missing = {"missing": [f"{source}: {mask(key)}" for source, key in found.missing]} if found.missing else {}
    inquiry.timeline.note("retrieved", sources=sources, passages=len(new), failures=found.failures, **missing)
    return new


def named_in(inquiry: Inquiry, text: str) -> list[Target]:
    return retrieval.named_in(text, inquiry.runtime.sources_for(inquiry.place), inquiry.runtime.sources.values())


def _renamed(text: str, named: list[Evidence]) -> str:
    """With a ticket's key for its link or number. A title would make all of its passages look like answers."""
    key = named[0].document
    if len(named) > 1 or not named[0].title.startswith(f"{key}: "):
        return without_links(text, instead="this")
    number = re.escape(key.rpartition("#")[2])
    return re.sub(rf"(?<!\S)(?:#|(?<=PR )){number}\b", lambda _: key, without_links(text, instead=key))


def _named_earlier(inquiry: Inquiry) -> list[Target]:
    """What a follow-up such as "is it merged yet?" is about."""
    text = "\n".join(message.text for message in reversed(inquiry.history) if not message.from_murph)
    return [target for target in named_in(inquiry, text) if not target[0].outside] if text else []
