"""What a comparison of words makes of a draft. A faithful paraphrase fails it too, so it gives only doubts."""

import re
from collections.abc import Iterator, Sequence

from coverage.drafting.draft import Claim, Draft
from coverage.grounding.quotes import Located, places
from coverage.grounding.specifics import missing_names, shown
from coverage.models import ActionKind
from integrations.text.language import language_of
from integrations.text.words import fold, sentences, terms

# The share of a statement's terms that its support must hold, and of each sentence within a claim.
SUPPORT, SENTENCE_SUPPORT = 0.6, 0.4
# A sentence with fewer terms states no fact worth a claim.
FACT_TERMS = 3
TRANSLATED = "The reply is in another language than its quotes, so their words cannot be compared."

# With the word that it denies.
NEGATION = re.compile(
    r"(?:\b(?:not(?! only)|no(?![,.])(?: longer)?|never|cannot|nobody|none|nothing|without|unable)|n['\u2019]t)\b"
    r"(?: (?:be|been|to|yet|an?|the|any)\b)* ?(\w*)"
)


def doubts(draft: Draft, found: Sequence[tuple[Claim, Located]], question: str) -> list[str]:
    support = "\n".join(where.titled for _, where in found)
    listed = [doubt for claim, where in found for doubt in _of_claim(claim, where)]
    if draft.action != ActionKind.REPLY:
        support += f"\n{question}"
    elif draft.claims:
        claimed = "\n".join([support, *(claim.text for claim in draft.claims)])
        listed += [f"No claim covers {shown(fact)}." for fact in _facts(draft.text) if not is_supported(fact, claimed)]
    if names := missing_names(draft.text, support):
        listed.append(f"The reply names {', '.join(names[:5])}, which its quotes do not.")
    languages = {language_of(where.evidence.text) for _, where in found}
    return [TRANSLATED] if listed and languages and language_of(draft.text) not in languages else listed


def is_supported(statement: str, support: str, share: float = SUPPORT) -> bool:
    stated = set(terms(statement))
    return len(stated.intersection(terms(support))) >= share * len(stated)


def _of_claim(claim: Claim, where: Located) -> Iterator[str]:
    """Each sentence is checked too, so that an invented one cannot hide among faithful ones."""
    support = f"{where.titled}\n{claim.quote}"
    if not is_supported(claim.text, support):
        yield f"{shown(claim.text)} shares few words with its quote."
    elif loose := [fact for fact in _facts(claim.text) if not is_supported(fact, support, SENTENCE_SUPPORT)]:
        yield f"{shown(loose[0])} shares few words with its quote."
    if _reverses(claim.text, f"not {claim.quote}" if _is_clipped(where) else claim.quote):
        yield f"{shown(claim.text)} and its source differ by a negation."


def _facts(text: str) -> list[str]:
    return [sentence for sentence in sentences(text) if len(terms(sentence)) >= FACT_TERMS]


def _reverses(claim: str, quote: str) -> bool:
    """Whether the claim adds a negation, or states what the quote only denies."""
    claim, quote = " ".join(fold(claim).split()), " ".join(fold(quote).split())
    if NEGATION.search(claim):
        return not NEGATION.search(quote)
    denied = set(terms(" ".join(NEGATION.findall(quote)))) - set(terms(NEGATION.sub(" ", quote)))
    return not denied.isdisjoint(terms(claim))


def _is_clipped(where: Located) -> bool:
    """Whether the quote leaves out a "never" that stands before it, wherever the passage has it."""
    passage = where.evidence.text
    starts = {where.start, *(start for start, _ in places(where.text, passage))}
    return all(_ends_in_negation(passage[:start]) for start in starts)


def _ends_in_negation(text: str) -> bool:
    # A full stop keeps a line that ends in "no" from denying the next item of a list.
    text = re.sub(r"\n(?=\s*(?:[-*+|>\n]|\d+[.)]))", " . ", text[-80:])
    tail = " ".join(re.sub("[*`]", "", fold(text)).split())
    return any(found.end() == len(tail) and not found[1] for found in NEGATION.finditer(tail))
