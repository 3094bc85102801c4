"""Cuts a document into passages that can be quoted whole: a short section is one, and a long one is cut evenly."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

from integrations.documents import seams
from integrations.documents.markup import searchable
from integrations.documents.model import Block, Section, sections
from integrations.documents.seams import Part
from integrations.sources.base import Document

# With its headings, a passage of this size still fits one chat message.
PASSAGE_CHARACTERS = 1300
# The size that the passages of a long section tend to.
EVEN_CHARACTERS = 900
# The mark of a block quote, before each line.
LINE_CHARACTERS = 2
MAX_JOINED = 16

_PATH = re.compile(r"(?!\w+://)(.+)(?:\.[a-z]\w{0,7}|/)", re.IGNORECASE)


@dataclass(frozen=True)
class Piece:
    heading: str
    text: str
    anchor: str = ""
    # Whether it holds the start, and the end, of its section.
    opens: bool = True
    closes: bool = True


def split(document: Document) -> list[Piece]:
    return [piece for section in _joined(sections(document.markdown, document.title)) for piece in _pieces(section)]


def cut(blocks: Sequence[Block], heading: str = "") -> list[Piece]:
    parts = list(seams.parts(blocks, PASSAGE_CHARACTERS))
    sizes = [_size(part.joint + part.text) + part.growth for part in parts]
    spans = dict.fromkeys(_widened(parts, sizes, start, end) for start, end in _spans(parts, sizes))
    return [
        Piece(heading, _text(parts[start:end]), parts[start].anchor, start == 0, end == len(parts))
        for start, end in spans
    ]


def as_searched(key: str, heading: str, text: str) -> str:
    """A passage as the index and the encoders read it. A file's path may be all that names its subject."""
    path = found[1] if (found := _PATH.fullmatch(key)) else ""
    names = [name for part in path.split("/") if (name := re.sub(r"[_-]+", " ", part)) and not name.isdigit()]
    trail = {name.casefold(): name for name in [*names, *heading.split(" > ")] if name}
    return searchable(" > ".join(trail.values()), text)


def pack(parts: Iterable[str], joint: str, limit: int = 1000) -> Iterator[str]:
    packed = ""
    for part in parts:
        if packed and len(packed) + len(part) > limit:
            yield packed
            packed = ""
        packed = f"{packed}{joint}{part}" if packed else part
    if packed:
        yield packed


def _pieces(group: Sequence[Section]) -> list[Piece]:
    first = group[0]
    return [Piece(first.heading, _together(group), first.anchor)] if group[1:] else cut(first.blocks, first.heading)


def _joined(found: Sequence[Section]) -> Iterator[Sequence[Section]]:
    """A section keeps its subsections, or else the exceptions that follow it, when they fit one passage."""
    at = 0
    while at < len(found):
        trail, following = found[at].trail, found[at + 1 : at + MAX_JOINED]
        # What stands under a page's title is seldom one subject.
        family = at + 1 + len(list(takewhile(partial(_is_under, trail), following if trail[1:] else ())))
        qualified = (
            at + 1 + len(list(takewhile(lambda each: seams.names_exceptions("".join(each.trail[-1:])), following)))
        )
        ends = (end for end in (family, qualified) if _size(_together(found[at:end])) <= PASSAGE_CHARACTERS)
        end = max(ends, default=at + 1)
        yield found[at:end]
        at = end


def _is_under(trail: tuple[str, ...], section: Section) -> bool:
    return len(section.trail) > len(trail) and section.trail[: len(trail)] == trail


def _together(group: Sequence[Section]) -> str:
    first, *rest = group
    texts = [block.text for block in first.blocks]
    for section in rest:
        own = " > ".join(name for name in section.trail[:-1] if name not in first.trail)
        texts += [f"### {own}{' > ' if own else ''}{section.trail[-1]}", *(block.text for block in section.blocks)]
    return "\n\n".join(texts)


def _text(parts: Sequence[Part]) -> str:
    first, *rest = parts
    return "".join([first.opening, first.text, *(part.joint + part.text for part in rest), parts[-1].closing])


def _spans(parts: Sequence[Part], sizes: Sequence[int]) -> list[tuple[int, int]]:
    """The cuts that do the least harm, found as the shortest path through the parts."""
    if sum(sizes) <= PASSAGE_CHARACTERS and len({part.anchor for part in parts}) == 1:
        return [(0, len(parts))]
    costs, starts = [0.0] + [math.inf] * len(parts), [0] * (len(parts) + 1)
    for start, first in enumerate(parts):
        size = len(first.opening)
        for end in range(start + 1, len(parts) + 1):
            size += sizes[end - 1]
            if size > PASSAGE_CHARACTERS and end > start + 1:
                break
            if (cost := costs[start] + first.cut_cost + 1 + (size / EVEN_CHARACTERS) ** 2) < costs[end]:
                costs[end], starts[end] = cost, start
    spans, end = [], len(parts)
    while end:
        spans.append((starts[end], end))
        end = starts[end]
    return spans[::-1]


def _widened(parts: Sequence[Part], sizes: Sequence[int], start: int, end: int) -> tuple[int, int]:
    """A passage fills its spare room with the blocks around it, so that less of an answer lies across a cut."""

    def is_clean(at: int) -> bool:
        return at in (0, len(parts)) or parts[at].cut_cost < seams.INSIDE_A_BLOCK

    def fits(first: int, last: int) -> bool:
        size = len(parts[first].opening) + sum(sizes[first:last])
        return size <= PASSAGE_CHARACTERS and parts[first].anchor == parts[last - 1].anchor

    start = min(filter(is_clean, takewhile(lambda at: fits(at, end), range(start - 1, -1, -1))), default=start)
    end = max(filter(is_clean, takewhile(lambda at: fits(start, at), range(end + 1, len(parts) + 1))), default=end)
    return start, end


def _size(text: str) -> int:
    return len(text) + LINE_CHARACTERS * text.count("\n")
