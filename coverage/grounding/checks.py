"""Code checks a draft's facts: its quotes, links, ids, code and figures. What they mean is for the second look."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from coverage.drafting.draft import Claim, Draft
from coverage.drafting.second_look import QuotedClaim
from coverage.grounding import specifics, wording
from coverage.grounding.quotes import Located, find_quote
from coverage.grounding.specifics import shown
from coverage.grounding.support import Misstated, Support, misstated
from coverage.models import ActionKind, Citation
from integrations.sources.base import Evidence
from integrations.text.language import ENGLISH, language_of
from integrations.text.secrets import holds_secret, mask
from integrations.text.words import terms

# On each side of a quote.
SURROUNDING_CHARACTERS = 1000
SHORT_REPLY_WORDS = 8

Found = Sequence[tuple[Claim, Located]]


@dataclass(frozen=True)
class Grounding:
    citations: list[Citation] = field(default_factory=list)
    cited: list[Evidence] = field(default_factory=list)
    # Each holds the draft, and is one sentence for its reviewer.
    problems: list[str] = field(default_factory=list)
    # These hold it only where no trusted second look will read it.
    doubts: list[str] = field(default_factory=list)
    claims: list[QuotedClaim] = field(default_factory=list)

    def strictly(self) -> "Grounding":
        return replace(self, problems=self.problems + self.doubts)


def ground(draft: Draft, evidence: Sequence[Evidence], asked: str) -> Grounding:
    """`asked` is what the asker has written in the thread."""
    if draft.action == ActionKind.ABSTAIN:
        return Grounding()
    # Before any text is cut short, which could leave half of a secret unrecognised.
    faults, draft = list(_faults(draft)), draft.model_copy(update={"text": mask(draft.text)})
    claims = [Claim(text=mask(claim.text), quote=claim.quote) for claim in draft.claims]
    located = [(claim, find_quote(claim.quote, evidence) if terms(claim.quote) else None) for claim in claims]
    found = [(claim, where) for claim, where in located if where]
    wrong = list(_misstated(draft, found, asked))
    problems = [
        *faults,
        *(_not_found(claim) for claim, where in located if not where),
        *_missing_specifics(draft, found, evidence, asked),
        *(str(each) for each in wrong if not each.excusable),
    ]
    doubts = [*(str(each) for each in wrong if each.excusable), *wording.doubts(draft, found, asked)]
    return Grounding(
        [_citation(claim, where) for claim, where in found],
        [where.evidence for _, where in found],
        list(dict.fromkeys(map(mask, problems))),
        list(dict.fromkeys(map(mask, doubts))),
        [_in_context(claim, where) for claim, where in found],
    )


def ground_quotation(draft: Draft, evidence: Sequence[Evidence]) -> Grounding:
    """For a draft that code put together from a source's own words, and that claims nothing besides."""
    if draft.action == ActionKind.ABSTAIN:
        return Grounding()
    located = [(claim, find_quote(claim.quote, evidence)) for claim in draft.claims]
    found = [(claim, where) for claim, where in located if where]
    problems = [*_faults(draft), *(_not_found(claim) for claim, where in located if not where)]
    return Grounding([_citation(*each) for each in found], [where.evidence for _, where in found], problems)


def _not_found(claim: Claim) -> str:
    return f"No source holds the quote given for {shown(mask(claim.text))}."


def _faults(draft: Draft) -> Iterator[str]:
    if holds_secret(draft.text):
        yield "The draft held what looks like a credential."
    if not draft.text.strip():
        yield "The draft is empty."
    if draft.action == ActionKind.REPLY and not draft.claims:
        yield "The reply cites no evidence."


def _missing_specifics(draft: Draft, found: Found, evidence: Sequence[Evidence], asked: str) -> Iterator[str]:
    own = "" if draft.action == ActionKind.REPLY else asked
    # A link that was planted elsewhere in a document could carry off what the model has read.
    quoted = "\n\n".join([own, *(f"{where.titled}\n\n{where.evidence.url or ''}" for _, where in found)])
    for link in specifics.missing_links(draft.text, quoted):
        yield f"The reply links to {shown(link)}, which is in none of its quotes."
    # The gates ask who wrote what is cited, and so would not see that the rest came from a chat or a stranger.
    cited = [where.evidence for _, where in found]
    pieces = [each for each in evidence if each in cited or not (each.from_chat or each.untrusted)]
    source = "\n\n".join([own, *(f"{each.title}\n{each.heading}\n{each.text}" for each in pieces)])
    for name in specifics.missing_code(draft.text, source) + specifics.missing_ids(draft.text, f"{source}\n{asked}"):
        yield f"The reply gives {shown(name)}, which is in none of the sources that were read."


def _misstated(draft: Draft, found: Found, asked: str) -> Iterator[Misstated]:
    """The reply against all of its quotes, then each claim against its own, so that two figures cannot swap."""
    language, own = _language(draft.text, asked), Support.of([(asked, language_of(asked))])
    quotes = [(where.titled, language_of(where.evidence.text)) for _, where in found]
    around = Support.of([*quotes, *((where.evidence.text, language_of(where.evidence.text)) for _, where in found)])
    yield from misstated(draft.text, language, Support.of(quotes), around, own)
    for (claim, _), quote in zip(found, quotes, strict=True):
        if claim.text not in (claim.quote, draft.text):
            yield from (
                each for each in misstated(claim.text, language, Support.of([quote]), around, own) if each.instead
            )


def _language(reply: str, asked: str) -> str:
    """A reply as short as "Oui, 15 jours" passes for English."""
    language = language_of(reply)
    return language_of(asked) if language == ENGLISH and len(reply.split()) <= SHORT_REPLY_WORDS else language


def _citation(claim: Claim, where: Located) -> Citation:
    cited = where.evidence
    return Citation(cited.source, cited.document, cited.title, cited.url, mask(claim.text), mask(where.text))


def _in_context(claim: Claim, where: Located) -> QuotedClaim:
    passage = where.evidence.text
    return QuotedClaim(
        text=claim.text,
        document=where.evidence.title,
        heading=where.evidence.heading,
        before=mask(passage[: where.start])[-SURROUNDING_CHARACTERS:],
        quote=where.text,
        after=mask(passage[where.end :])[:SURROUNDING_CHARACTERS],
    )
