"""The places where a long section can be cut, and how much each cut would harm its meaning."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from integrations.documents.model import Block, Kind
from integrations.text.words import sentences

# The cost of a cut. One more passage costs about 1.
INSIDE_A_BLOCK, LEANS_BACK, SIBLING, QUALIFIES, INTRODUCED, ANNOUNCED = 1.5, 0.7, 3, 4, 5, 10
NEW_SUBJECT = -0.5
# A passage links to one page of a PDF, so it ends with the page.
NEW_PAGE = -2
# A long section has a landmark in about every so many passages.
LANDMARK, LANDMARK_PASSAGES = -1, 6
LEAD_IN_CHARACTERS = 240

_PLAIN_CUTS = (0, SIBLING, INSIDE_A_BLOCK, INSIDE_A_BLOCK + SIBLING)
_MARKS = "*_>#-+ \n"
_QUALIFIES = re.compile(
    r"(?:however|but|except\w*|unless|otherwise|instead|only|note|warning|caution|important|if not|do not|don.t|never"
    r"|(?:this|that|it) (?:does not|doesn.t|is not|only)|jedoch|aber|ausnahme|außer|sin embargo|pero|excepto|salvo"
    r"|cependant|toutefois|mais|sauf|no entanto|porém|exceto)\b|ただし",
    re.IGNORECASE,
)
_EXCEPTIONS = re.compile(
    r"\W*(?:exceptions?|exclusions?|caveats?|restrictions?|limitations?|warnings?|notes?|ausnahmen?|excepciones"
    r"|exceções|例外)\W*",
    re.IGNORECASE,
)
_LEANS_BACK = re.compile(r"(?:It|Its|They|Their|This|These|That|Those|Then|Or|Also|For example|Here)\b")
_LABEL = re.compile(r"(?:\*\*|__)[^\n]{1,80}(?:\*\*|__):?|[^\W\d_][^\s:.!]*(?: [^\s:.!]+){0,2}:?")
_UNIT = re.compile(r"([$€£])\s?\d|\d\s?(%|[^\W\d_]{3,}?)s?\b")
_ITEM = re.compile(r"\n(?=(?:[-*+]|\d{1,9}[.)]) )")


@dataclass(frozen=True)
class Part:
    """A block, or some of one that is too long to stay whole."""

    text: str
    anchor: str
    # What stands between it and the part before, and the cost of a cut there.
    joint: str = "\n\n"
    cut_cost: float = 0
    # What a passage repeats if it starts here: a label, a lead-in, a table's head or a fence.
    opening: str = ""
    # What a passage adds if it ends here.
    closing: str = ""
    # The characters that it gains in a chat, where a table's row names its columns.
    growth: int = 0


def parts(blocks: Sequence[Block], limit: int) -> Iterator[Part]:
    """Each fits in `limit` characters together with its opening."""
    return _with_landmarks(list(_parts(blocks, limit)), LANDMARK_PASSAGES * limit)


def _with_landmarks(found: list[Part], spacing: int) -> Iterator[Part]:
    """Makes a few harmless cuts all but certain, chosen by their own text.

    Where all cuts are alike, as in a long table, one new row would otherwise move every cut after it, and all those
    passages would be embedded again.
    """
    times = Counter(part.text for part in found)
    is_long = sum(len(part.text) for part in found) > 4 * spacing
    for part in found:
        plain = is_long and times[part.text] == 1 and part.cut_cost in _PLAIN_CUTS
        chosen = plain and _drawn(part.text) % spacing < len(part.text) + part.growth
        yield replace(part, cut_cost=LANDMARK) if chosen else part


def _drawn(text: str) -> int:
    return int.from_bytes(sha256(text.encode(errors="ignore")).digest()[:4])


def _parts(blocks: Sequence[Block], limit: int) -> Iterator[Part]:
    label = ""
    for before, block in zip([None, *blocks], blocks, strict=False):
        context = [] if _is_label(block) else list(dict.fromkeys(filter(None, [label, _lead_in(before, block)])))
        opening = "".join(f"{each}\n\n" for each in context)
        first, *rest = _parts_of(block, limit - len(opening))
        yield replace(first, cut_cost=_between(before, block) if before else 0, opening=opening)
        yield from (replace(part, opening=opening + part.opening) for part in rest)
        label = block.text if _is_label(block) else label


def names_exceptions(heading: str) -> bool:
    return bool(_EXCEPTIONS.fullmatch(heading))


def _is_label(block: Block) -> bool:
    """A paragraph that serves as a heading, such as "**Not OK**"."""
    return block.kind is Kind.PARAGRAPH and len(block.text) < LEAD_IN_CHARACTERS and bool(_LABEL.fullmatch(block.text))


def _lead_in(before: Block | None, block: Block) -> str:
    if not before or before.kind is not Kind.PARAGRAPH:
        return ""
    introduces = block.kind in (Kind.LIST, Kind.TABLE, Kind.CODE) or _announces(before)
    last = "".join(sentences(before.text)[-1:])
    return last if introduces and len(last) <= LEAD_IN_CHARACTERS else ""


def _announces(block: Block) -> bool:
    return _is_label(block) or (block.kind is Kind.PARAGRAPH and block.text.rstrip("*_").endswith((":", "?", "\uff1a")))


def _between(before: Block, block: Block) -> float:
    if _announces(before):
        return ANNOUNCED
    if block.anchor != before.anchor:
        return NEW_PAGE
    if _is_label(block):
        return NEW_SUBJECT
    if block.kind in (Kind.LIST, Kind.TABLE, Kind.CODE):
        return INTRODUCED
    return QUALIFIES if block.kind is Kind.NOTE else _between_words(before.text, block.text)


def _between_words(before: str, after: str) -> float:
    opening = after.lstrip(_MARKS)
    if _QUALIFIES.match(opening):
        return QUALIFIES
    # 16 weeks for one carer, and 6 weeks for the other.
    if not set(_UNIT.findall(before)).isdisjoint(_UNIT.findall(after)):
        return SIBLING
    return LEANS_BACK if _LEANS_BACK.match(opening) else 0


def _parts_of(block: Block, limit: int) -> list[Part]:
    top, closing, growth = block.head, "", len(block.head.partition("\n")[0].replace(" ", ""))
    if len(block.text) + (gain := growth * (block.text.count("\n") - 1)) <= limit:
        return [Part(block.text, block.anchor, growth=gain)]
    if fence := block.kind is Kind.CODE and re.match(r" {0,3}(`{3,}|~{3,}).*", block.text):
        top, closing = fence[0], f"\n{fence[1]}"
    if not 0 < len(top) + len(closing) + growth <= limit / 2:
        top, closing, growth = "", "", 0
    body = block.text.removeprefix(top).removesuffix(closing).strip("\n")
    opening = f"{top}\n" if top else ""
    pieces = list(_divided(body, block.kind, limit - len(opening) - len(closing) - growth)) or [("", "")]
    found = [
        Part(text, block.anchor, joint, INSIDE_A_BLOCK + _between_words(before, text), opening, closing, growth)
        for (_, before), (joint, text) in zip([("", ""), *pieces], pieces, strict=False)
    ]
    found[0] = replace(found[0], text=opening + found[0].text, joint="\n\n")
    found[-1] = replace(found[-1], text=found[-1].text + closing, closing="")
    return found


def _divided(text: str, kind: Kind, limit: int) -> Iterator[tuple[str, str]]:
    """Items, lines or sentences that fit, each after the white space that stood before it."""
    items = sentences(text) if kind is Kind.PARAGRAPH else _ITEM.split(text) if kind is Kind.LIST else text.split("\n")
    units = [unit for item in items for unit in ([item] if len(item) <= limit else item.split("\n"))]
    end = 0
    for unit in filter(str.strip, units):
        short = (
            [unit] if len(unit) <= limit else textwrap.wrap(unit, limit, expand_tabs=False, replace_whitespace=False)
        )
        for each in short:
            start = text.index(each, end)
            yield text[end:start], each
            end = start + len(each)
