"""Cuts a document into passages of whole blocks, each under its headings."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt

from integrations.documents.markup import without_comments
from integrations.sources.base import Document
from integrations.text.words import sentences, storable

PASSAGE_CHARACTERS = 1000

_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")


@dataclass(frozen=True)
class Piece:
    heading: str
    text: str


@dataclass(frozen=True)
class Block:
    kind: str
    text: str
    level: int = 0


def split(document: Document) -> list[Piece]:
    return [
        Piece(heading, text)
        for heading, section in _sections(storable(document.title), storable(document.markdown))
        for text in pack((part for block in section for part in _fit(block)), "\n\n")
    ]


def blocks(markdown: str) -> Iterator[Block]:
    """The paragraphs, headings, lists, tables and code blocks, as written but for hidden comments."""
    lines = markdown.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    tokens = _BLOCKS.parse(markdown)
    for at, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0:
            yield Block("heading", without_comments(tokens[at + 1].content).strip(), int(token.tag[1]))
        elif token.level == 0 and token.map and token.type != "hr":
            text = "\n".join(lines[slice(*token.map)])
            text = (text if token.type in ("fence", "code_block") else without_comments(text)).rstrip()
            # A comment that is never closed hides the rest.
            if text and not text.startswith("<!--"):
                yield Block(token.type.removesuffix("_open"), text)


def pack(parts: Iterable[str], joint: str, limit: int = PASSAGE_CHARACTERS) -> Iterator[str]:
    packed = ""
    for part in parts:
        if packed and len(packed) + len(part) > limit:
            yield packed
            packed = ""
        packed = f"{packed}{joint}{part}" if packed else part
    if packed:
        yield packed


def table_head(block: Block) -> str:
    """A table's first row and the rule under it; empty for any other block."""
    return "\n".join(block.text.split("\n")[:2]) if block.kind == "table" else ""


def _sections(title: str, markdown: str) -> Iterator[tuple[str, list[Block]]]:
    trail = {0: title}
    section: list[Block] = []
    for block in [*blocks(markdown), Block("heading", "", 1)]:
        if block.kind != "heading":
            section.append(block)
            continue
        yield " > ".join(dict.fromkeys(filter(None, trail.values()))), section
        trail = {level: text for level, text in trail.items() if level < block.level} | {block.level: block.text}
        section = []


def _fit(block: Block) -> Iterable[str]:
    if len(block.text) <= PASSAGE_CHARACTERS * 1.5:
        return [block.text]
    # Each part of a long table keeps the head, and each part of a long code block the fences.
    opening, closing = table_head(block), ""
    if block.kind == "fence":
        opening = block.text.partition("\n")[0]
        closing = opening.strip()[:3]
    if not 0 < len(opening) <= PASSAGE_CHARACTERS / 2:
        return _cut(block.text, is_prose=block.kind == "paragraph")
    body = block.text.removeprefix(opening).removesuffix(closing).strip("\n")
    return (f"{opening}\n{part}\n{closing}".rstrip() for part in _cut(body, is_prose=False))


def _cut(text: str, *, is_prose: bool) -> Iterator[str]:
    parts, joint = (sentences(text), " ") if is_prose else (text.split("\n"), "\n")
    short = ([part] if len(part) <= PASSAGE_CHARACTERS else textwrap.wrap(part, PASSAGE_CHARACTERS) for part in parts)
    return pack((line for lines in short for line in lines), joint)
