"""Murph's own manual, searched with no index, so that it works on a broken installation."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cache

from integrations.documents.passages import split
from integrations.encoders import reranking
from integrations.errors import NotFound, ServiceError
from integrations.host.files import read_text, suggest
from integrations.sources.base import Document
from integrations.text.words import terms
from murph_site import APPS_FOLDER

CANDIDATES = 12


@dataclass(frozen=True)
class Excerpt:
    page: str
    heading: str
    text: str


@cache
def pages() -> dict[str, str]:
    return {path.name: read_text(path) for path in sorted((APPS_FOLDER / "docs").glob("*.md"))}


def page(name: str) -> str:
    if (name := f"{name.removeprefix('docs/').removesuffix('.md')}.md") not in pages():
        raise NotFound(f"The manual has no page {name}. {suggest(name, list(pages()))}")
    return pages()[name]


def search(question: str, limit: int) -> list[Excerpt]:
    excerpts, asked = _excerpts(), set(terms(question))
    spread = Counter(term for counts in excerpts.values() for term in asked.intersection(counts))
    scores = {
        excerpt: sum(math.log(len(excerpts) / spread[term]) * counts[term] / (counts[term] + 1) for term in spread)
        for excerpt, counts in excerpts.items()
    }
    best = sorted(filter(scores.__getitem__, scores), key=lambda excerpt: -scores[excerpt])[:CANDIDATES]
    try:
        readings = reranking.read(question, [f"{each.heading}\n{each.text}" for each in best])
    except ServiceError:  # A missing download may be the very thing that is asked about.
        return best[:limit]
    ranked = sorted(zip(readings, best, strict=True), key=lambda pair: -pair[0].relevance)
    return [excerpt for reading, excerpt in ranked[:limit] if reading.relevance > reranking.UNRELATED]


@cache
def _excerpts() -> dict[Excerpt, Counter[str]]:
    return {
        Excerpt(name, piece.heading, piece.text): Counter(terms(f"{piece.heading} {piece.text}"))
        for name, text in pages().items()
        for piece in split(Document(name, "", "", text))
    }
