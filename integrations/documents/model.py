"""A document as sections of blocks, read from the Markdown that `converting` makes.

That Markdown is CommonMark with tables and `~~struck text~~`, and has two marks of its own. A heading may end in
`{#anchor}`, the fragment that opens it in a browser. A paragraph that holds nothing but `{#anchor}` gives its
fragment to the blocks after it, as the start of a PDF's page does. A note or a warning is a block quote.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import quote

from markdown_it import MarkdownIt

from integrations.documents.markup import plain
from integrations.text.secrets import mask
from integrations.text.words import storable

_ANCHOR = re.compile(r"\{#([^\s{}]+)\}$")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")


class Kind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    LIST = "list"
    TABLE = "table"
    CODE = "code"
    NOTE = "note"


_KINDS = {
    "bullet_list_open": Kind.LIST,
    "ordered_list_open": Kind.LIST,
    "table_open": Kind.TABLE,
    "fence": Kind.CODE,
    "code_block": Kind.CODE,
    "blockquote_open": Kind.NOTE,
}


@dataclass(frozen=True)
class Block:
    kind: Kind
    # Its Markdown, as written. A heading's is without its marks.
    text: str
    # The nearest anchor at or above it.
    anchor: str = ""
    # A heading's, from 1 to 6.
    level: int = 0

    @property
    def head(self) -> str:
        """A table's first row and the rule under it; empty for any other block."""
        return "\n".join(self.text.split("\n", 2)[:2]) if self.kind is Kind.TABLE else ""

    @property
    def rows(self) -> list[list[str]]:
        """A table's cells, the head's first."""
        head, _, *body = self.text.split("\n")
        return [_cells(line) for line in (head, *body)]


@dataclass(frozen=True)
class Section:
    # The document's title and the headings above the section, outermost first.
    trail: tuple[str, ...]
    anchor: str
    # None of them is a heading.
    blocks: tuple[Block, ...]

    @property
    def heading(self) -> str:
        return " > ".join(self.trail)


def sections(markdown: str, title: str = "") -> list[Section]:
    """The sections that hold something. Secrets are masked here, since a key that is cut in two is not recognised."""
    found: list[Section] = []
    parsed, title = list(blocks(mask(storable(markdown)))), mask(storable(title))
    # A title that is only the first heading says nothing of the sections beside that one.
    first = next((block for block in parsed if block.kind is Kind.HEADING), None)
    headings = {first.level if first and plain(first.text) == plain(title) else 0: title}
    held: list[Block] = []
    for block in [*parsed, Block(Kind.HEADING, "", level=1)]:
        if block.kind is not Kind.HEADING:
            held.append(block)
            continue
        if held:
            found.append(Section(tuple(dict.fromkeys(filter(None, headings.values()))), held[0].anchor, tuple(held)))
        headings = {level: text for level, text in headings.items() if level < block.level} | {block.level: block.text}
        held = []
    return found


def blocks(markdown: str) -> Iterator[Block]:
    """The outermost blocks, as written."""
    lines = markdown.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    tokens = _PARSER.parse(markdown)
    anchor = ""
    for at, token in enumerate(tokens):
        if token.level or not token.map or token.type == "hr":
            continue
        if token.type == "heading_open":
            text, own = split_anchor(tokens[at + 1].content)
            anchor = own or anchor
            yield Block(Kind.HEADING, text, anchor, int(token.tag[1]))
            continue
        kind, text = _KINDS.get(token.type, Kind.PARAGRAPH), "\n".join(lines[slice(*token.map)]).rstrip()
        if mark := _ANCHOR.match(text):
            anchor = mark[1]
        elif text:
            yield Block(kind, text, anchor)


def split_anchor(heading: str) -> tuple[str, str]:
    """A heading's words, and its anchor if it has one."""
    mark = _ANCHOR.search(heading)
    return (heading[: mark.start()].rstrip(), mark[1]) if mark else (heading, "")


def link(url: str | None, anchor: str) -> str | None:
    """The address that opens a document at an anchor."""
    return f"{url.partition('#')[0]}#{quote(anchor, safe='=:/%')}" if url and anchor else url


def _cells(row: str) -> list[str]:
    cells = [cell.strip() for cell in _CELL_BORDER.split(row.strip())]
    return cells[0 if cells[0] else 1 : None if cells[-1] else -1]
