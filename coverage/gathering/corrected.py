"""Sentences of a document that a person has put right are kept out of the evidence. The rest of it stays."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, runtime_checkable

from integrations.sources.base import ConnectedSource, Evidence, Place
from integrations.text.words import holds, sentences, terms

# Before a list item, a table row or a heading, and after the last two.
_LINE_BREAK = re.compile(r"\n(?=[ \t>]*(?:[-*+] |\d+[.)] |[|#]))|(?<=\|)[ \t]*\n")


@dataclass(frozen=True)
class Correction:
    source: str
    document: str
    # The document's words, and what a person says in their place.
    quote: str
    instead: str

    def overlaps(self, source: str, document: str, text: str) -> bool:
        same_document = (source, document) == (self.source, self.document)
        return same_document and (holds(text, self.quote) or holds(self.quote, text))


@runtime_checkable
class Correcting(Protocol):
    """A source that overrules words of other sources."""

    def corrections(self, documents: Collection[tuple[str, str]], place: Place) -> list[Correction]: ...


def statements(text: str) -> list[str]:
    """The sentences, list items and table rows of a text, as it spells them."""
    return [sentence for part in _LINE_BREAK.split(text) for sentence in sentences(part) if terms(sentence)]


def corrections_of(
    documents: Collection[tuple[str, str]], sources: Mapping[str, ConnectedSource], place: Place
) -> list[Correction]:
    """`documents` are pairs of a source and a key."""
    correcting = [each.source for each in sources.values() if isinstance(each.source, Correcting)]
    return [correction for source in correcting for correction in source.corrections(documents, place)]


def uncorrected(evidence: Sequence[Evidence], sources: Mapping[str, ConnectedSource], place: Place) -> list[Evidence]:
    documents = {(each.source, each.document) for each in evidence}
    if not (documents and (corrections := corrections_of(documents, sources, place))):
        return list(evidence)
    return [replace(each, text=part) for each in evidence for part in _standing_parts(each, corrections) if terms(part)]


def _standing_parts(passage: Evidence, corrections: list[Correction]) -> Iterator[str]:
    """What stands before and after a corrected sentence is not joined, so that every quote is in the document."""
    start = end = 0
    for statement in statements(passage.text):
        at = passage.text.index(statement, end)
        end = at + len(statement)
        if any(each.overlaps(passage.source, passage.document, statement) for each in corrections):
            yield passage.text[start:at].strip()
            start = end
    yield passage.text[start:].strip() if start else passage.text
