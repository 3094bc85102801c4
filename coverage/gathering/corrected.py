"""Sentences of a document that a person has put right are kept out of the evidence. The rest of it stays.

While a sentence may be wrong, its passage is marked as disputed, and a draft that cites it waits for review.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Protocol, runtime_checkable

from integrations.sources.base import ConnectedSource, Evidence, Place
from integrations.text.words import sentences, terms, words

# Fewer words than this, with no figure among them, also stand in sentences that say something else.
TELLING_WORDS = 4

# Before a list item, a table row or a heading, and after the last two.
_LINE_BREAK = re.compile(r"\n(?=[ \t>]*(?:[-*+] |\d+[.)] |[|#]))|(?<=\|)[ \t]*\n")
# After a sentence that ends inside bold type, quotation marks or brackets.
_CLOSED_SENTENCE = re.compile(r'(?:(?<=[.!?]\*\*)|(?<=[.!?][*_)"\u201d]))\s+(?=[A-Z*])')
_TABLE_HEAD = re.compile(r"^\|(.*)\|\n\|[ :|-]+$", re.MULTILINE)
_LIST_NUMBER = re.compile(r"[\s>]*\d+\.\s+")


@dataclass(frozen=True)
class Correction:
    source: str
    document: str
    # The document's words, and what a person says in their place.
    quote: str
    instead: str
    # The key of the saved answer that says so.
    answer: str
    # The words are left out. Otherwise they are only in doubt.
    replaces: bool

    def overlaps(self, source: str, document: str, text: str) -> bool:
        if (source, document) != (self.source, self.document):
            return False
        return any(_are_one(mine, theirs) for mine in _spelt(self.quote) for theirs in _spelt(text))


@runtime_checkable
class Correcting(Protocol):
    """A source that overrules words of other sources."""

    def corrections(self, documents: Collection[tuple[str, str]], place: Place) -> list[Correction]: ...

    def stand_ins(self, answers: Collection[str], place: Place) -> list[Evidence]:
        """Those of these answers that may be quoted now."""


def statements(text: str) -> list[str]:
    """The sentences, list items and table rows of a text, as it spells them."""
    found = []
    for part in _LINE_BREAK.split(text):
        number = marker[0] if (marker := _LIST_NUMBER.match(part)) else ""
        first, *others = _sentences(part.removeprefix(number)) or [""]
        found += [f"{number}{first}".strip(), *others]
    return [sentence for sentence in found if terms(sentence)]


def corrections_of(
    documents: Collection[tuple[str, str]], sources: Mapping[str, ConnectedSource], place: Place
) -> list[Correction]:
    """`documents` are pairs of a source and a key."""
    return [correction for source in _correcting(sources) for correction in source.corrections(documents, place)]


def uncorrected(evidence: Sequence[Evidence], sources: Mapping[str, ConnectedSource], place: Place) -> list[Evidence]:
    if not (evidence and (corrections := corrections_of(_documents(evidence), sources, place))):
        return list(evidence)
    # A question that finds the old sentence must find the new one, however unlike the saved question it is.
    evidence = [*evidence, *_stand_ins(evidence, corrections, sources, place)]
    corrections = corrections_of(_documents(evidence), sources, place)
    replacing = [each for each in corrections if each.replaces]
    standing = []
    for passage in evidence:
        parts = [part for part in _standing_parts(passage, replacing) if terms(part.text)]
        disputed = any(each.overlaps(part.source, part.document, part.text) for each in corrections for part in parts)
        standing += [replace(part, disputed=disputed) for part in parts]
    return standing


def _correcting(sources: Mapping[str, ConnectedSource]) -> list[Correcting]:
    return [each.source for each in sources.values() if isinstance(each.source, Correcting)]


def _documents(evidence: Sequence[Evidence]) -> set[tuple[str, str]]:
    return {(each.source, each.document) for each in evidence}


def _stand_ins(
    evidence: Sequence[Evidence], corrections: list[Correction], sources: Mapping[str, ConnectedSource], place: Place
) -> list[Evidence]:
    answers = {
        each.answer
        for each in corrections
        if any(each.overlaps(passage.source, passage.document, passage.text) for passage in evidence)
    }
    offered = (each for source in _correcting(sources) for each in source.stand_ins(answers, place))
    return [each for each in offered if (each.source, each.document) not in _documents(evidence)]


def _sentences(part: str) -> list[str]:
    if part.lstrip().startswith("|"):
        return [part.strip()]
    return [sentence for piece in _CLOSED_SENTENCE.split(part) for sentence in sentences(piece)]


def _standing_parts(passage: Evidence, corrections: list[Correction]) -> Iterator[Evidence]:
    """What stands before and after a corrected sentence is not joined, so that every quote is in the document."""
    start = end = 0
    for statement in statements(passage.text):
        at = passage.text.index(statement, end)
        end = at + len(statement)
        if any(each.overlaps(passage.source, passage.document, statement) for each in corrections):
            yield replace(_part(passage, start, at), closes=False)
            start = end
    yield _part(passage, start, len(passage.text)) if start else passage


def _part(passage: Evidence, start: int, end: int) -> Evidence:
    """Rows that are cut off from their table's head get it in their heading."""
    text = passage.text[start:end].strip()
    heads = _TABLE_HEAD.findall(passage.text[:start])[-1:] if text.startswith("|") else []
    heading = " > ".join(each.strip() for each in (passage.heading, *heads) if words(each))
    return replace(passage, text=text, heading=heading, opens=passage.opens and not start)


@lru_cache(maxsize=1024)
def _spelt(text: str) -> list[str]:
    return [" ".join(words(each)) for each in statements(text)]


def _are_one(first: str, second: str) -> bool:
    """Whether two sentences are the same, or one is a quote from the other."""
    short, long = sorted((first, second), key=len)
    telling = len(short.split()) >= TELLING_WORDS or any(map(str.isdecimal, short))
    return f" {short} " in f" {long} " if telling else short == long
