"""A saved answer may repeat its passage, so what corrects that passage also bears on the answer."""

from collections.abc import Iterator
from dataclasses import replace

from coverage.gathering.corrected import Correction, statements
from integrations.text.words import holds, words
from review.learning.answers import SOURCE
from review.models import SavedAnswer


def carried_over(correction: Correction, by: SavedAnswer, copy: SavedAnswer) -> Iterator[Correction]:
    """What a correction of a document means for another answer that was made from that document."""
    key = str(copy.pk)
    if by == copy or _overrules(copy, by):
        return
    moved = replace(correction, source=SOURCE, document=key)
    if moved.overlaps(SOURCE, key, copy.text):
        yield moved
    elif by.changed_at > copy.changed_at and _may_reword(copy, correction):
        own = (said for said in statements(copy.text) if not any(holds(each.quote, said) for each in copy.rests_on))
        yield from (replace(moved, quote=said, replaces=False) for said in own)


def _overrules(answer: SavedAnswer, other: SavedAnswer) -> bool:
    statements_of_others = [*answer.corrects, *answer.unchecked]
    return any((each["source"], each["document"]) == (SOURCE, str(other.pk)) for each in statements_of_others)


def _may_reword(answer: SavedAnswer, correction: Correction) -> bool:
    """An answer that corrects another sentence of the passage is about that one, unless it has a figure of this."""
    if not any(correction.overlaps(each.source, each.document, each.quote) for each in answer.rests_on):
        return False
    return not answer.corrects or any(map(str.isdecimal, set(words(answer.text)) & set(words(correction.quote))))
