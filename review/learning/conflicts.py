"""Whether a new sentence contradicts an old one: on the same subject, it gives another figure, word or polarity."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise, takewhile

from coverage.grounding import figures
from coverage.grounding.figures import Figure
from coverage.grounding.wording import NEGATION
from integrations.encoders.embedding import embed
from integrations.text.words import STOP_WORDS, fold, stems, terms, words

# From this share of their terms in common, a new sentence is an edit of an old one.
EDIT = 0.5
# The cosine from which two words name one subject: "holiday" and "vacation", but not "taxis" and "hotels".
SYNONYMS = 0.6

_CLAUSE = re.compile(r";|,? (?:and|but|while|whereas) (?!\d+\b(?! \w+ \w))|, (?=\D)")
# They mark a correction, and name no subject.
_ASIDES = frozenset(terms("actually now currently sorry correction update yes no not never only each every up least"))
_BEFORE_VERB = frozenset(words("i we you they it is are be can may must should will"))


class Said:
    """A sentence or a clause, read for what it counts and what it names."""

    def __init__(self, text: str, language: str) -> None:
        self.text, self.language = text, language
        self.figures = figures.stated(text, language)
        self.denies = bool(NEGATION.search(fold(text)))
        spelt = words(NEGATION.sub(r" \1", fold(figures.with_digits(text, language))))
        units = {unit for each in self.figures if each.units for unit in words(each.text)[-1:]}
        stem = dict(zip(spelt, stems(spelt), strict=True))
        spelt = [word for word in spelt if stem[word] not in _ASIDES]
        content = [word for word in spelt if word not in STOP_WORDS]
        # Its words by their stems, in order, without the figures and their units.
        self.named = {stem[word]: word for word in content if word not in units and not word[0].isdecimal()}
        verbs = {word for before, word in pairwise(["", *spelt]) if before in _BEFORE_VERB or word.endswith("ed")}
        self.nouns = [each for each, word in self.named.items() if word not in verbs]
        # A subject stands before the first figure.
        self.opening = {stem[word] for word in takewhile(lambda word: not word[0].isdecimal(), spelt)}
        # Pairs of a place in the sentence and the noun there: "audit" before "logs", "taxis" after "for".
        places = [(stem[after], stem[word]) for word, after in pairwise(content)]
        places += [(before, stem[word]) for before, word in pairwise(spelt) if before in ("for", "in", "on")]
        self.qualifiers = [(place, each) for place, each in places if each in self.nouns]


def contradicted(new: Said, old: Sequence[Said], question: str) -> list[Said]:
    """Each clause with a figure contradicts one sentence at most. Without one, so does the sentence."""
    asked = set(terms(question))
    clauses = [Said(each, new.language) for each in _CLAUSE.split(new.text)]
    counting = [each for each in clauses if each.figures]
    parts = counting if len(counting) > 1 else [new]
    # A later clause often leaves its subject to the first.
    if len(parts) > 1 and _has_other_subject(parts[0], _nearest(new, old, asked), asked):
        parts = [each for each in parts[1:] if each.opening.intersection(each.nouns)]
    found = [each for part in parts if (each := _with_other_figure(part, old, asked))]
    nearest = _nearest(new, old, asked)
    return found or ([nearest] if _is_reworded_against(new, nearest, asked) else [])


def _nearest(new: Said, old: Sequence[Said], asked: set[str]) -> Said:
    """Figures are no guide: a corrected one may take the value that a neighbouring sentence has."""

    def closeness(each: Said) -> tuple[int, float, int]:
        return len(new.named.keys() & each.named), _share(new, each), len(asked.intersection(terms(each.text)))

    return max(old, key=closeness)


def _share(new: Said, old: Said) -> float:
    return len(new.named.keys() & old.named) / (len(new.named | old.named) or 1)


def _with_other_figure(new: Said, old: Sequence[Said], asked: set[str]) -> Said | None:
    alike = [each for each in old if any(_are_rivals(one, other) for one in new.figures for other in each.figures)]
    if not alike:
        return None
    nearest = _nearest(new, alike, asked)
    given = figures.given(nearest.text, nearest.language)
    fresh = [one for one in new.figures if not any(map(one.is_in, given))]
    dropped = [other for other in nearest.figures if not any(one.is_in(other) for one in new.figures)]
    differs = any(_are_rivals(one, other) for one in fresh for other in dropped)
    # A bare "It is thirty now" takes its subject from the question.
    on_subject = not (new.named.keys() | asked).isdisjoint(terms(nearest.text))
    return nearest if differs and on_subject and not _has_other_subject(new, nearest, asked) else None


def _are_rivals(new: Figure, old: Figure) -> bool:
    """Whether one could stand for the other. A bare number could for any."""
    # In "of which 8 carry over" the word after the number is no thing counted, as a plural would be.
    bare = not new.units and not new.noun.endswith("s")
    return bare or new.measures_like(old) or (new.is_duration and old.is_duration)


def _has_other_subject(new: Said, old: Said, asked: set[str]) -> bool:
    """Whether it is on "audit logs" and not "build logs", or opens with a noun of its own in place of the old one."""
    foreign = [each for each in new.nouns if each not in old.named]
    lost = [each for each in old.nouns if each not in new.named]
    swaps = [
        (mine, theirs)
        for place, mine in new.qualifiers
        for old_place, theirs in old.qualifiers
        if place == old_place and mine in foreign and theirs in lost
    ]
    # With no figure, a word that is swapped further on is the correction itself.
    swaps = [(mine, theirs) for mine, theirs in swaps if new.figures or mine == next(iter(new.named))]
    subject = {*old.nouns[:1], *asked.intersection(old.nouns)}
    if not swaps and subject.isdisjoint(new.named):
        swaps = [(mine, theirs) for mine in foreign if mine in new.opening for theirs in lost]
    if not swaps:
        return False
    distinct = list(dict.fromkeys(word for mine, theirs in swaps for word in (new.named[mine], old.named[theirs])))
    vector = dict(zip(distinct, embed(distinct), strict=True))
    return all(vector[new.named[mine]] @ vector[old.named[theirs]] < SYNONYMS for mine, theirs in swaps)


def _is_reworded_against(new: Said, old: Said, asked: set[str]) -> bool:
    """Whether it turns the old sentence round, or puts a word in the place of another. To add or drop is neither."""
    shared = new.named.keys() & old.named
    if not shared or _has_other_subject(new, old, asked):
        return False
    denied = {stem for each in (new, old) for stem in terms(" ".join(NEGATION.findall(fold(each.text))))}
    if new.denies != old.denies and denied & shared and len(shared) >= EDIT * len(new.named):
        return True
    mine, theirs = [*new.named], [*old.named]
    return _share(new, old) >= EDIT and any(
        start and not shared.issuperset(mine[start:end]) and not shared.issuperset(theirs[old_start:old_end])
        for _, start, end, old_start, old_end in SequenceMatcher(None, mine, theirs).get_opcodes()
    )
