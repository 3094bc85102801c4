"""Finding a quote in its source, whatever became of the markup as it was copied."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from coverage.grounding.specifics import missing_links
from integrations.sources.base import Evidence
from integrations.text.words import UNSPACED, fold

_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2212", "''\"\"---")
# A quote starts and ends at a token's edge, so "5 days" is not one from "135 days" or from "3.5 days".
_TOKEN = re.compile(rf"&#?\w{{1,10}};|(?:(?<=\d)[.,:](?=\d)|[^\W_{UNSPACED}]|[\u0300-\u036f])+|\S")
_DECORATION = frozenset("*_`~|>#\\[]")
# Bullets, dashes and the rule under a table's head.
_RULE = r"(?<![^\s|])(?::?-+:?|[+\u2022\u2013\u2014])(?![^\s|])"
_UNSEEN = (
    r"(?<=\])\((?:[^()]|\([^()]{0,200}\)){0,600}\)"  # A link's target.
    r"|(?<=\])\[[^\[\]]{0,100}\]"  # A reference link's label.
    r"|!(?=\[)|</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]{0,300})?/?>"
)
_NUMBERING = r"(?<!\S)\d{1,2}[.)](?= +\S)"
_LIQUID = r"\{%.{0,300}?%\}|\{\{.{0,300}?\}\}"
# Of {% channel "help" %}, a reader sees the argument.
_AROUND_ARGUMENT = r"""\{%-?\s*\w+\s+["']|["']\s*-?%\}"""
# What a copy may have lost, the least first.
_READINGS = [
    re.compile("|".join([_RULE, *parts]), re.DOTALL)
    for parts in ([], [_UNSEEN, _AROUND_ARGUMENT], [_UNSEEN, _AROUND_ARGUMENT, _NUMBERING], [_UNSEEN, _LIQUID])
]
_LINK = re.compile(r"\[[^\[\]]{0,300}\]\((?:[^()]|\([^()]{0,200}\)){0,600}\)")
_LIST_NUMBER = re.compile(r"\d{1,2}[.)]")


@dataclass(frozen=True)
class Located:
    evidence: Evidence
    start: int
    end: int

    @property
    def text(self) -> str:
        """The source's own words, which may differ from the copy in their markup."""
        return self.evidence.text[self.start : self.end]

    @property
    def titled(self) -> str:
        return f"{self.evidence.title}\n\n{self.evidence.heading}\n\n{self.text}"


def find_quote(quote: str, evidence: Sequence[Evidence]) -> Located | None:
    """A document is taken before a chat message, and an exact copy before one that lost its markup."""
    for from_chat in (False, True):
        pieces = [each for each in evidence if each.from_chat == from_chat]
        for reading in _READINGS:
            for piece in sorted(pieces, key=lambda each: quote not in each.text):
                span = next(_spans(quote, piece.text, reading), None)
                # A copy may lack a link's target, but may not have another.
                if span and (reading is _READINGS[0] or not missing_links(quote, piece.text)):
                    return Located(piece, *(span if quote in piece.text else _with_whole_links(piece.text, *span)))
    return None


def places(phrase: str, text: str) -> Iterator[tuple[int, int]]:
    """Where the phrase stands in the text as whole words."""
    return _spans(phrase, text, _READINGS[0])


def _with_whole_links(text: str, start: int, end: int) -> tuple[int, int]:
    touched = [link for link in _LINK.finditer(text) if link.start() < end and link.end() > start]
    return min([start, *(link.start() for link in touched)]), max([end, *(link.end() for link in touched)])


def _spans(quote: str, text: str, reading: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    if not (wanted := "".join(token for token, _, _ in _tokens(quote, reading)).strip(".,;:")):
        # It is all markup, as a rule is.
        yield from (found.span() for found in re.finditer(re.escape(quote), text) if quote.strip())
        return
    tokens, starts, ends, length = [], {}, {}, 0
    for token, start, end in _tokens(text, reading):
        tokens.append(token)
        starts[length] = start
        ends[length := length + len(token)] = end
    for found in re.finditer(f"(?={re.escape(wanted)})", "".join(tokens)):
        if found.start() in starts and (last := found.start() + len(wanted)) in ends:
            start, end = starts[found.start()], ends[last]
            exact = text.find(quote, max(end - len(quote), 0), start + len(quote))
            yield (exact, exact + len(quote)) if exact >= 0 else (start, end)


def _tokens(text: str, reading: re.Pattern[str]) -> Iterator[tuple[str, int, int]]:
    for found in _TOKEN.finditer(reading.sub(_blanked, text)):
        token = fold(html.unescape(found[0])).translate(_TYPOGRAPHY).strip()
        if token and token not in _DECORATION:
            yield token, found.start(), found.end()


def _blanked(markup: re.Match[str]) -> str:
    """Spaces keep every other character in its place."""
    before = markup.string[max(markup.start() - 20, 0) : markup.start()].rpartition("\n")[2]
    # In "the limit is 5. Ask", the number is no list's.
    if _LIST_NUMBER.fullmatch(markup[0]) and before.strip(" >\t")[-1:] not in ("", ".", ":"):
        return markup[0]
    return " " * len(markup[0])
