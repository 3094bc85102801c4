from collections.abc import Iterator
from dataclasses import dataclass

from coverage.evaluation.questions import Question
from coverage.evaluation.rehearsal import rehearse
from coverage.grounding.figures import stated
from coverage.grounding.support import missing_from
from coverage.grounding.wording import is_supported
from coverage.models import ActionKind, Gate, Outcome
from coverage.policy.profiles import Policy
from integrations.errors import ServiceError
from integrations.sources.base import Place
from integrations.text.language import language_of
from integrations.text.words import fold, holds


@dataclass(frozen=True)
class Scored:
    question: Question
    outcome: str
    gate: str
    reason: str
    # Empty unless the draft is a reply.
    reply: str = ""
    cited: tuple[str, ...] = ()
    right: bool = False
    cites_expected: bool = False
    # What the reply lacks, or says and should not.
    faults: tuple[str, ...] = ()
    document_first: bool = False
    cost: float = 0

    @property
    def sent(self) -> bool:
        return self.outcome == Outcome.SENT and bool(self.reply)


def attempt(question: Question, policy: Policy, place: Place) -> Scored:
    try:
        rehearsal = rehearse(question.text, policy, place, question.thread)
    except ServiceError as error:
        return Scored(question, Outcome.FAILED, Gate.ERROR, str(error))
    proposal = rehearsal.proposal
    reply = proposal.case.text if proposal.case.kind == ActionKind.REPLY else ""
    cites_it = not question.documents or any(
        _is_expected(question, each.document, each.title, each.url or "") for each in proposal.citations
    )
    faults = tuple(_faults(reply, question)) if reply else ()
    return Scored(
        question,
        proposal.ruling.outcome,
        proposal.ruling.gate,
        proposal.ruling.reason,
        reply,
        cited=tuple(dict.fromkeys(each.document for each in proposal.citations)),
        right=bool(reply) and question.answerable and cites_it and not faults,
        cites_expected=cites_it,
        faults=faults,
        document_first=any(_is_expected(question, each["document"]) for each in proposal.retrieved[:1]),
        cost=rehearsal.cost,
    )


def summarise(results: list[Scored]) -> dict[str, tuple[int, int]]:
    """Each figure as a count and what it is out of. With no expectations at all, only the outcomes are counted."""
    figures = {
        str(outcome): (count, len(results))
        for outcome in Outcome
        if (count := sum(each.outcome == outcome for each in results))
    }
    if not (answerable := [each for each in results if each.question.answerable]):
        return figures
    drafted = [each for each in answerable if each.reply]
    shares = {
        "expected document found first": [each.document_first for each in results if each.question.documents],
        "drafts that cite an expected document": [each.cites_expected for each in drafted if each.question.documents],
        "drafts that say what is expected": [not each.faults for each in drafted if each.question.expects_words],
        "answerable questions answered rightly": [each.sent and each.right for each in answerable],
        "answerable questions queued with a right draft": [
            each.outcome == Outcome.QUEUED and each.right for each in answerable
        ],
        "sent replies that are right": [each.right for each in results if each.sent],
        "unanswerable questions answered": [each.sent for each in results if not each.question.answerable],
    }
    return figures | {name: (sum(flags), len(flags)) for name, flags in shares.items() if flags}


def _is_expected(question: Question, key: str, *other_names: str) -> bool:
    """A document goes by its key, the end of its path, its title or its link."""
    names = {name.casefold() for name in (key, *other_names)}
    wanted = [document.casefold().replace("\\", "/").removeprefix("./") for document in question.documents]
    return any(each in names or key.casefold().endswith(f"/{each}") for each in wanted)


def _faults(reply: str, question: Question) -> Iterator[str]:
    for choices in ((question.answer,), *question.must_say):
        if not any(_says(reply, each) for each in choices):
            yield f"It does not say: {' or '.join(choices)}."
    yield from (f"It says: {each}." for each in question.must_not_say if holds(reply, each))


def _says(reply: str, answer: str) -> bool:
    """A figure counts with its unit, in any spelling or language. Of the other words, most must be there."""
    other_words = fold(answer)
    for figure in stated(answer, language_of(answer)):
        other_words = other_words.replace(figure.text, " ", 1)
    return is_supported(other_words, reply) and not missing_from(reply, answer)
