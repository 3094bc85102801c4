import re
from collections.abc import Sequence
from dataclasses import dataclass

from coverage.drafting.draft import Claim, Draft
from coverage.grounding.specifics import ends_in_negation, missing_from, reverses
from coverage.models import ActionKind, Citation
from integrations.documents.markup import plain, tidy
from integrations.sources.base import Evidence
from integrations.text.secrets import holds_secret, mask
from integrations.text.words import fold, sentences, terms

# The share of a statement's terms that its support must hold, and of each sentence within a claim.
SUPPORT, SENTENCE_SUPPORT = 0.6, 0.4
# A sentence with fewer terms states no fact worth a claim.
FACT_TERMS = 3

_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--", "*`")


@dataclass(frozen=True)
class Grounding:
    citations: list[Citation]
    cited: list[Evidence]
    problems: list[str]


def ground(draft: Draft, evidence: Sequence[Evidence], question: str) -> Grounding:
    if draft.action == ActionKind.ABSTAIN:
        return Grounding([], [], [])
    located = [(claim, find_quote(claim.quote, evidence)) for claim in draft.claims]
    found = [(claim, where) for claim, where in located if where]
    problems = [f"No source holds the quote \u201c{claim.quote[:80]}\u201d." for claim, where in located if not where]
    problems += [
        f"The quote does not support \u201c{claim.text[:80]}\u201d."
        for claim, where in found
        if not _bears_out(claim, where)
    ]
    problems += _problems_in_text(draft, found, question)
    citations = [Citation(e.source, e.document, e.title, e.url, mask(c.text), mask(c.quote)) for c, e in found]
    return Grounding(citations, [where for _, where in found], list(map(mask, problems)))


def find_quote(quote: str, evidence: Sequence[Evidence]) -> Evidence | None:
    """The evidence that holds these whole words. A document is taken before a chat message."""
    if not terms(quote):
        return None
    wanted, pattern = _plain(quote), _whole(quote)
    holding = [each for each in evidence if wanted in (text := _plain(each.text)) and re.search(pattern, text)]
    if not holding:  # A model often leaves out a link's target or an escape as it copies.
        holding = [each for each in evidence if re.search(pattern, _plain(plain(each.text)))]
    return min(holding, key=lambda each: each.from_chat, default=None)


def is_supported(statement: str, support: str, share: float = SUPPORT) -> bool:
    stated = set(terms(statement))
    return len(stated.intersection(terms(support))) >= share * len(stated)


def _whole(quote: str) -> str:
    """A pattern for the quote. "5 days" is not one from "135 days", or from "3.5 days"."""
    wanted = _plain(quote)
    before = "(?<![0-9a-z])" * wanted[0].isalnum() + "(?<![0-9][.,:])" * wanted[0].isdigit()
    after = "(?![0-9a-z])" * wanted[-1].isalnum() + "(?![.,:][0-9])" * wanted[-1].isdigit()
    return before + re.escape(wanted) + after


def _is_clipped(quote: str, where: Evidence) -> bool:
    """Whether the quote leaves out a "never" that stands before it, wherever the passage has it."""
    # A full stop keeps a line that ends in "no" from denying the next item of a list.
    text = _plain(re.sub(r"\n(?=\s*(?:[-*+|>\n]|\d+[.)]))", " . ", where.text))
    denied = [ends_in_negation(text[: place.start()]) for place in re.finditer(_whole(quote), text)]
    return bool(denied) and all(denied)


def _bears_out(claim: Claim, where: Evidence) -> bool:
    """Each sentence is checked too, so that an invented one cannot hide among faithful ones."""
    support = f"{where.title}\n{where.heading}\n{claim.quote}"
    facts = [sentence for sentence in sentences(claim.text) if len(terms(sentence)) >= FACT_TERMS]
    return (
        is_supported(claim.text, support)
        and all(is_supported(fact, support, SENTENCE_SUPPORT) for fact in facts)
        and not reverses(claim.text, f"not {claim.quote}" if _is_clipped(claim.quote, where) else claim.quote)
    )


def _problems_in_text(draft: Draft, found: list[tuple[Claim, Evidence]], question: str) -> list[str]:
    problems = []
    support = "\n".join(f"{where.title}\n{where.heading}\n{claim.quote}" for claim, where in found)
    if (tidied := tidy(support)) != support:
        support += f"\n{tidied}"
    if draft.action != ActionKind.REPLY:
        support += f"\n{question}"
    elif not draft.claims:
        problems.append("The reply cites no evidence.")
    else:
        claimed = "\n".join([support, *(claim.text for claim in draft.claims)])
        problems += [
            f"No claim covers \u201c{sentence[:80]}\u201d."
            for sentence in sentences(draft.text)
            if len(terms(sentence)) >= FACT_TERMS and not is_supported(sentence, claimed)
        ]
    if missing := missing_from(support, draft.text):
        problems.append(f"The quoted evidence does not hold: {', '.join(missing[:5])}.")
    if holds_secret(draft.text):
        problems.append("The draft held what looks like a credential.")
    if not draft.text.strip():
        problems.append("The draft is empty.")
    return problems


def _plain(text: str) -> str:
    return " ".join(fold(text).translate(_TYPOGRAPHY).split())
