"""Step 4: code, not a model turn, plans the first retrieval."""

from dataclasses import dataclass, field

from coverage.inquiry import Inquiry
from coverage.policy.gates import asks_about_now
from integrations import retrieval
from integrations.reading import Retrieval
from integrations.retrieval import Target, retrieve
from integrations.secrets import mask
from integrations.sources.base import Evidence
from integrations.sources.links import without_links
from integrations.words import terms

PASSAGES_FOR_A_MODEL = 5
PASSAGES_TO_RERANK = 10
# A question with fewer terms than this leans on the one before it.
SHORT_QUESTION = 3
THREAD = "thread"


@dataclass
class Gathered:
    """Everything read during a run. The model's tools add to it."""

    query: str
    evidence: list[Evidence] = field(default_factory=list)
    # Guidance for the model that is not evidence: memory, skills, alerts.
    context: list[str] = field(default_factory=list)
    # Why a source gave nothing, by its name.
    failures: dict[str, str] = field(default_factory=dict)
    # The source that failed to give the document most likely to hold the answer.
    missed: str = ""

    def documents(self) -> list[dict[str, str]]:
        found = dict.fromkeys((each.source, each.document) for each in self.evidence if each.source != THREAD)
        return [{"source": source, "document": document} for source, document in found]


def gather(inquiry: Inquiry) -> Gathered:
    gathered = Gathered(_query(inquiry))
    look_up(inquiry, gathered, gathered.query)
    gathered.evidence += [
        Evidence(THREAD, message.key, f"{message.actor} in this thread", message.text, public=True, from_chat=True)
        for message in inquiry.history
        if not message.from_murph
    ]
    return gathered


def look_up(inquiry: Inquiry, gathered: Gathered, query: str) -> None:
    """Read the sources that this channel may see, and the documents that the question or its thread names."""
    sources = inquiry.runtime.sources_for(inquiry.place)
    limit = PASSAGES_FOR_A_MODEL if inquiry.runtime.model("draft") else PASSAGES_TO_RERANK
    named = named_in(inquiry, inquiry.question)
    # Another ticket's state would read as an answer about the one that was named.
    searched = {name: each for name, each in sources.items() if all(each is not source for source, _ in named)}
    named = named or _named_earlier(inquiry)
    thorough = asks_about_now(inquiry.question)
    found = retrieve(
        without_links(query) if named else query, searched, inquiry.place, limit, named=named, thorough=thorough
    )
    take(inquiry, gathered, found, list(sources))
    if found.named:
        gathered.query = without_links(gathered.query, instead=found.named[0])


def look_outside(inquiry: Inquiry, gathered: Gathered) -> bool:
    """Search the web, where this channel may. Returns whether that found anything."""
    sources = inquiry.runtime.sources_for(inquiry.place)
    names = [each.name for each in retrieval.web_searchers(sources)]
    return bool(names and take(inquiry, gathered, retrieval.search_web(inquiry.question, sources), names))


def take(inquiry: Inquiry, gathered: Gathered, found: Retrieval, sources: list[str]) -> list[Evidence]:
    """Record a retrieval on the run, and return what is new in it."""
    new = [evidence for evidence in found.evidence if evidence not in gathered.evidence]
    gathered.evidence += new
    gathered.failures |= found.failures
    gathered.missed = gathered.missed or found.missed
    missing = {"missing": [f"{source}: {mask(key)}" for source, key in found.missing]} if found.missing else {}
    inquiry.timeline.note("retrieved", sources=sources, passages=len(new), failures=found.failures, **missing)
    return new


def named_in(inquiry: Inquiry, text: str) -> list[Target]:
    return retrieval.named_in(text, inquiry.runtime.sources_for(inquiry.place), inquiry.runtime.sources.values())


def _named_earlier(inquiry: Inquiry) -> list[Target]:
    """What a follow-up such as "is it merged yet?" is about."""
    text = "\n".join(message.text for message in reversed(inquiry.history) if not message.from_murph)
    return [target for target in named_in(inquiry, text) if not target[0].outside] if text else []


def _query(inquiry: Inquiry) -> str:
    earlier = [message.text for message in inquiry.history if not message.from_murph]
    if earlier and len(terms(inquiry.question)) < SHORT_QUESTION:
        return f"{earlier[-1]} {inquiry.question}"
    return inquiry.question
