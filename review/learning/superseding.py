"""Which sentences of a passage a saved answer replaces.

A person decides that. Where nobody has, `conflicts` proposes, and the passage's sentences count as unchecked: Murph
quotes them only in drafts that wait for review.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass

from coverage.gathering.corrected import statements
from coverage.gathering.gathering import THREAD
from coverage.grounding.surroundings import around
from coverage.models import Citation
from integrations.documents.markup import plain
from integrations.text.language import language_of
from integrations.text.words import holds, words
from review.learning.conflicts import Said, contradicted
from review.models import SavedAnswer

# What a person said of each sentence that they were shown, by its key: replaced, still true, or None for not sure.
Choice = Mapping[str, bool | None]
NO_CHOICE: Choice = {}


@dataclass(frozen=True)
class Statement:
    source: str
    document: str
    quote: str

    @property
    def key(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Basis:
    """What an answer's text is compared with."""

    question: str = ""
    # The text before this edit.
    before: str = ""
    # The sentences of the passages that it was made from.
    cited: Sequence[Statement] = ()
    replaced: Sequence[Statement] = ()
    unchecked: Sequence[Statement] = ()

    @classmethod
    def of(cls, answer: SavedAnswer) -> "Basis":
        cited = sentences_around(answer.rests_on)
        return cls(answer.question, answer.text, cited, stored(answer.corrects), stored(answer.unchecked))

    @property
    def sentences(self) -> list[Statement]:
        return list(dict.fromkeys([*self.cited, *self.replaced, *self.unchecked]))

    def proposal(self, text: str) -> list[Statement]:
        """What is replaced already, less what an edit restores, and what its new words seem to contradict."""
        if words(text) == words(self.before):
            return list(self.replaced)
        found = corrected_by(text, self.question, [each.quote for each in self.sentences], self.before)
        kept = [each for each in self.replaced if not holds(plain(text), plain(each.quote))]
        return [each for each in self.sentences if each in kept or each.quote in found]

    def settle(self, answer: SavedAnswer, choice: Choice) -> None:
        """Say on an answer, which has its new text, what it replaces and what nobody has checked."""
        proposed, doubted = self.proposal(answer.text), self._doubted(answer.text)
        replaced = [each for each in self.sentences if choice.get(each.key, each in proposed)]
        unchecked = [
            each for each in self.sentences if choice.get(each.key, None if each in doubted else False) is None
        ]
        answer.corrects, answer.unchecked = [*map(asdict, replaced)], [*map(asdict, unchecked)]

    def _doubted(self, text: str) -> list[Statement]:
        """New words may correct any sentence, even one that they follow. A cut speaks only of what it leaves out."""
        if words(text) == words(self.before):
            return list(self.unchecked)
        if not set(_spelt(text)) <= set(_spelt(self.before)):
            return self.sentences
        return [each for each in self.sentences if each in self.unchecked or not holds(plain(text), plain(each.quote))]


def sentences_around(citations: Sequence[Citation]) -> list[Statement]:
    """The sentences of each whole passage: a model may have quoted one sentence, and the next may repeat its figure."""
    return [
        Statement(each.source, each.document, said)
        for each, (before, after) in zip(citations, around(citations), strict=True)
        if each.source != THREAD
        for said in statements(f"{before}{each.quote}{after}")
    ]


def stored(rows: Iterable[Mapping[str, str]]) -> list[Statement]:
    """The row of an answer that 0.1.0 saved holds a whole quote."""
    return [Statement(row["source"], row["document"], said) for row in rows for said in statements(row["quote"])]


def corrected_by(text: str, question: str, old: Sequence[str], before: str = "") -> list[str]:
    """The sentences of `old` that `text` seems to correct. What it keeps of `before` corrects nothing."""
    quoted, shown = [plain(each) for each in old], plain(text)
    known = [*(tuple(words(each)) for each in quoted), *_spelt(before)]
    new = [said for said in map(plain, statements(text)) if tuple(words(said)) not in known]
    if not (new and old):
        return []
    language = language_of(" ".join(quoted))
    earlier = [Said(each, language) for each in quoted]
    found = [each.text for said in new for each in contradicted(Said(said, language), earlier, question)]
    replaced = [words(each) for each in found if not holds(shown, each)]
    return [each for each in old if words(plain(each)) in replaced]


def _spelt(text: str) -> list[tuple[str, ...]]:
    return [tuple(words(plain(each))) for each in statements(text)]
