"""Which sentences of a draft's quotes a reviewer's text corrects. Those that it only leaves out stay true."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from coverage.gathering.corrected import statements
from coverage.models import Citation
from integrations.documents.markup import plain
from integrations.text.words import holds, terms, words

# From this share of their terms in common, figures aside, a new sentence is an edit of an old one.
EDIT = 0.5
# Short of that, it replaces the old sentence that shares most with it and the question, given this many terms.
ON_SUBJECT = 2


@dataclass(frozen=True)
class Statement:
    source: str
    document: str
    quote: str


def corrected_by(text: str, question: str, cited: Sequence[Citation], drafted: str = "") -> list[Statement]:
    """The quoted sentences that `text` corrects. What it keeps of `drafted`, Murph's own words, corrects nothing."""
    old = [Statement(each.source, each.document, said) for each in cited for said in statements(each.quote)]
    quoted, shown = [plain(each.quote) for each in old], plain(text)
    known = [*map(words, quoted), *(words(plain(each)) for each in statements(drafted))]
    new = [said for said in map(plain, statements(text)) if words(said) not in known]
    replaced = [found for said in new if (found := _replaced_by(said, question, quoted)) and not holds(shown, found)]
    return [each for each in dict.fromkeys(old) if words(plain(each.quote)) in map(words, replaced)]


def _replaced_by(new: str, question: str, quoted: list[str]) -> str:
    said, asked = set(terms(new)), set(terms(question))

    def closeness(old: str) -> tuple[float, int]:
        held = set(terms(old))
        # A figure is what a correction changes, and its new value may be the one that a neighbouring sentence has.
        wording = {term for term in held | said if not term.isdecimal()}
        share = len(wording & held & said) / (len(wording) or 1)
        return share if share >= EDIT else 0, len(held & (said | asked))

    if not (old := max(quoted, key=closeness, default="")) or closeness(old) < (0, ON_SUBJECT):
        return ""
    only_shortens = words(old)[: len(words(new))] == words(new)
    return "" if only_shortens or _changes_subject(new, old, asked) else old


def _changes_subject(new: str, old: str, asked: set[str]) -> bool:
    """Whether the question and the new sentence are on, say, "audit logs", and the old one on "build logs"."""
    said, held = terms(new), terms(old)
    wanted = {noun for kind, noun in pairwise(said) if kind in asked and kind not in held and noun in asked}
    return any(
        noun in wanted and kind not in asked and kind not in said and kind.isalpha() for kind, noun in pairwise(held)
    )
