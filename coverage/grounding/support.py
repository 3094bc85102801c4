"""Whether the evidence gives the figures that a draft states."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from coverage.grounding import figures, specifics
from coverage.grounding.figures import Figure
from coverage.grounding.quotes import places
from coverage.grounding.units import Units, vocabulary
from integrations.documents.markup import tidy
from integrations.text.language import ENGLISH, language_of
from integrations.text.words import fold, sentences, terms

# Also in a list that runs on in one line.
_LIST_MARK = re.compile(r"^[ \t>#*]{0,20}(?:\d{1,2}[.)]|[-*+])\s|(?<=[.:;] )\(?\d[.)] (?=\w)", re.MULTILINE)


@dataclass(frozen=True)
class Support:
    """The figures of some texts, each read in its own language."""

    text: str
    figures: list[Figure]
    units: Units
    rates: Units
    # Those of the units that do more than count something: "the calendar year" and "1 year", but not "3 years".
    spans: Units

    @classmethod
    def of(cls, texts: Iterable[tuple[str, str]]) -> "Support":
        read = [(specifics.without_links(_readable(text)), language) for text, language in dict.fromkeys(texts)]
        found = dict.fromkeys(figure for text, language in read for figure in figures.given(text, language))
        named = {unit for text, language in read for unit in vocabulary(language).named(fold(text))}
        spans = {unit for text, language in read for unit in vocabulary(language).named(_uncounted(text, found))}
        return cls(
            "\n".join(text for text, _ in read),
            list(found),
            frozenset(named.union(*(figure.units for figure in found))),
            frozenset(unit for text, language in read for unit in vocabulary(language).rates(fold(text))),
            frozenset(spans),
        )

    def gives(self, figure: Figure, units_nearby: Units = frozenset()) -> bool:
        """A number that stands bare, as in a table's cell, takes its unit from the words around it."""
        if any(figure.is_in(each) for each in self.figures):
            return True
        alike = [each for each in self.figures if each.values & figure.values and each.text]
        bare = any(not each.noun for each in alike) and not any(each.units for each in alike)
        if bare and figure.units & (self.units | units_nearby):
            return True
        return bool(figure.units) and any(places(figure.text, self.text))


@dataclass(frozen=True)
class Misstated:
    sentence: str
    figure: str
    # What the quotes have in its place.
    instead: str = ""
    # The asker gave it, or it may count the reply's own points, so code cannot call it wrong.
    excusable: bool = False

    def __str__(self) -> str:
        fault = f"but its source says {self.instead}" if self.instead else "which its source does not"
        return unicodedata.normalize("NFC", f"{specifics.shown(self.sentence)} says {self.figure}, {fault}.")


def misstated(text: str, language: str, quoted: Support, around: Support, asked: Support) -> Iterator[Misstated]:
    """`around` is the passages that hold the quotes. A figure from there may not take a quoted one's place."""
    said = [(each, figures.stated(specifics.prose(each), language)) for each in statements(text)]
    everything = {figure for _, found in said for figure in found}
    unsaid = [each for each in quoted.figures if not any(own.is_in(each) for own in everything)]
    dropped = [each for each in unsaid if each.text]
    for sentence, found in said:
        for figure in found:
            if quoted.gives(figure, around.units) and not _only_converts(figure, quoted, dropped):
                if language == ENGLISH and (measured := _measured_otherwise(figure, quoted, around, asked)):
                    yield Misstated(sentence, f"{figure.text} {figure.noun}", measured)
                continue
            rivals = [each for each in dropped if each.values & figure.values or figure.measures_like(each)]
            instead = min(rivals, key=lambda each: each.values.isdisjoint(figure.values)).text if rivals else ""
            if asked.gives(figure, around.units):
                if instead:
                    yield Misstated(sentence, figure.text, instead, excusable=True)
            elif instead or not around.gives(figure) or _changes_unit(figure, unsaid):
                yield Misstated(sentence, figure.text, instead, not instead and _counts_points(figure, sentence, text))
        if found:
            yield from _wrong_rates(sentence, language, quoted, around, asked)


def missing_from(source: str, text: str) -> list[str]:
    """The links, ids, code, figures and names of `text` that `source` does not hold."""
    support, nothing = Support.of([(source, language_of(source))]), Support.of([])
    wrong = [each.figure for each in misstated(text, language_of(text), support, support, nothing)]
    checks = (specifics.missing_links, specifics.missing_code, specifics.missing_ids, specifics.missing_names)
    return [*wrong, *(name for check in checks for name in check(text, source))]


def statements(text: str) -> Sequence[str]:
    """The sentences and list items, without code blocks."""
    items = _LIST_MARK.split(specifics.without_blocks(text))
    return [sentence for item in items for sentence in sentences(item)]


def _only_converts(figure: Figure, quoted: Support, dropped: Sequence[Figure]) -> bool:
    """Where "12 weeks a year" became "12 months", the year is no support."""
    given = any(figure.is_in(each) and (each.text or each.values & figure.values) for each in quoted.figures)
    return not given and _changes_unit(figure, dropped)


def _changes_unit(figure: Figure, unsaid: Sequence[Figure]) -> bool:
    return bool(figure.units) and any(each.units and each.values & figure.values for each in unsaid)


def _measured_otherwise(figure: Figure, quoted: Support, around: Support, asked: Support) -> str:
    """What the quotes have, where "240 hours" became 240 of something that nobody mentioned."""
    alike = [each for each in quoted.figures if figure.is_in(each)]
    if not figure.noun.endswith("s") or figure.noun == "times" or not all(each.units and each.text for each in alike):
        return ""
    return "" if set(terms(figure.noun)) <= set(terms(f"{around.text} {asked.text}")) else alike[0].text


def _wrong_rates(sentence: str, language: str, quoted: Support, around: Support, asked: Support) -> Iterator[Misstated]:
    known = quoted.spans | quoted.rates if quoted.rates else quoted.units
    for period in sorted(vocabulary(language).rates(fold(specifics.prose(sentence))) - known):
        other_rate = quoted.rates or re.search(r"\bper\b", quoted.text)
        if period not in asked.units and (other_rate or period not in around.units):
            yield Misstated(sentence, f"per {period}", " or ".join(f"per {each}" for each in sorted(quoted.rates)))


def _counts_points(figure: Figure, sentence: str, text: str) -> bool:
    """As in "You need two things:", or "There are two ways." before them."""
    if figure.units or not figure.in_words:
        return False
    following = len(statements(text.partition(sentence)[2]))
    return ":" in sentence or any(value.isdecimal() and int(value) <= following for value in figure.values)


def _uncounted(text: str, found: Iterable[Figure]) -> str:
    text = fold(text)
    for figure in found:
        if figure.text and figure.units and "1" not in figure.values:
            text = text.replace(figure.text, " ")
    return text


def _readable(markdown: str) -> str:
    return html.unescape(tidy(markdown))
