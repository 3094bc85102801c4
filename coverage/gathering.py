"""Step 4: code, not a model turn, plans the first retrieval."""

from dataclasses import dataclass, field

from coverage.inquiry import Inquiry
from integrations.retrieval import retrieve
from integrations.sources.base import Evidence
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


def look_up(inquiry: Inquiry, gathered: Gathered, query: str) -> list[Evidence]:
    """Read the sources that this channel may see, and return what is new."""
    sources = inquiry.runtime.sources_for(inquiry.place)
    limit = PASSAGES_FOR_A_MODEL if inquiry.runtime.model("draft") else PASSAGES_TO_RERANK
    found = retrieve(query, sources, inquiry.place, limit)
    new = [evidence for evidence in found.evidence if evidence not in gathered.evidence]
    gathered.evidence += new
    inquiry.timeline.note("retrieved", sources=list(sources), passages=len(new), failures=found.failures)
    return new


def _query(inquiry: Inquiry) -> str:
    earlier = [message.text for message in inquiry.history if not message.from_murph]
    if earlier and len(terms(inquiry.question)) < SHORT_QUESTION:
        return f"{earlier[-1]} {inquiry.question}"
    return inquiry.question
