"""The parts of a passage that read well by themselves: a few whole sentences, a list, a code block, a table's rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from integrations.documents.markup import plain
from integrations.documents.passages import blocks, table_head
from integrations.text.words import sentences

PROSE_CHARACTERS = 450
# Sentences, blocks or rows.
MAX_UNITS = 3
# A list, a table or a code block up to this size stays whole.
BLOCK_CHARACTERS = 1000
MAX_EXCERPTS = 8

_LEANS_BACK = re.compile(r"(?:It|Its|They|Their|This|These|That|Those|He|She|However|Otherwise|Instead|Then)\b")
_LABEL = re.compile(r"(?:\*\*|__)[^\n]{1,60}(?:\*\*|__)|[^\W\d_][^\d\s:.!]*(?: [^\d\s:.!]+){0,2}")
_ITEM = re.compile(r"\n(?=(?:[-*+]|\d{1,3}[.)]) )")


@dataclass(frozen=True)
class Excerpt:
    text: str
    # The head of the table that its rows come from.
    head: str = ""

    @property
    def quotes(self) -> list[str]:
        """Each stands word for word in the source."""
        return [self.head, self.text] if self.head else [self.text]


@dataclass(frozen=True)
class _Unit:
    start: int
    end: int
    text: str
    is_sentence: bool
    head: str

    @property
    def asks(self) -> bool:
        return self.text.rstrip("*_").endswith("?") and "\n" not in self.text

    @property
    def announces(self) -> bool:
        """A question, an introduction or a label, which says nothing without what follows it."""
        return self.asks or (self.is_sentence and (self.text.endswith(":") or bool(_LABEL.fullmatch(self.text))))


def excerpts(passage: str) -> list[Excerpt]:
    """At least one, in the passage's order. They overlap."""
    passage = re.sub(r"\r\n?", "\n", passage)
    units = list(_units(passage))
    spans = list(dict.fromkeys(_span(units, at) for at in range(len(units))))
    spans = [(first, last) for first, last in spans if not units[last].announces]
    widest = [(a, b) for a, b in spans if not any(c <= a and b <= d and (a, b) != (c, d) for c, d in spans)]
    if len(widest) > MAX_EXCERPTS:
        # Too many to weigh: take only those without which some unit would be in none.
        chained = [widest[0]]
        for span, following in zip(widest[1:], [*widest[2:], None], strict=True):
            if not following or following[0] > chained[-1][1] + 1:
                chained.append(span)
        widest = chained
    found = [Excerpt(passage[units[a].start : units[b].end], units[a].head) for a, b in widest]
    return found or [Excerpt(passage)]


def _span(units: list[_Unit], at: int) -> tuple[int, int]:
    """The first and last unit of the excerpt that grows from this one."""
    first = last = at
    if at and not (units[at].head or units[at - 1].head) and _belong_together(units[at - 1], units[at]):
        first -= 1
    while last + 1 < len(units) and units[last + 1].head == units[first].head and _takes_next(units, first, last):
        last += 1
    while last > first and units[last].announces:
        last -= 1
    return first, last


def _takes_next(units: list[_Unit], first: int, last: int) -> bool:
    size = len(plain(" ".join(unit.text for unit in units[first : last + 2])))
    stated = sum(not unit.announces for unit in units[first : last + 1])
    if not stated or units[last].text.endswith(":"):
        return size <= PROSE_CHARACTERS + BLOCK_CHARACTERS
    return size <= PROSE_CHARACTERS and stated < MAX_UNITS and not units[last + 1].asks


def _belong_together(before: _Unit, unit: _Unit) -> bool:
    return before.is_sentence and (not unit.is_sentence or bool(_LEANS_BACK.match(unit.text)))


def _units(passage: str) -> Iterator[_Unit]:
    at = 0
    for block in blocks(passage):
        head = table_head(block)
        if head:
            parts = block.text.split("\n")[2:]
        elif block.kind == "paragraph":
            parts = sentences(block.text)
        elif block.kind.endswith("_list") and len(block.text) > BLOCK_CHARACTERS:
            parts = _ITEM.split(block.text)
        else:
            parts = [block.text]
        for part in parts:
            if (start := passage.find(part, at)) >= 0 and re.search(r"\w", plain(part)):
                at = start + len(part)
                yield _Unit(start, at, part.rstrip(), block.kind == "paragraph", head)
