"""Cuts a document into passages of whole blocks, each under its headings."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt

from integrations.sources.base import Document
from integrations.words import sentences, storable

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
    """The paragraphs, headings, lists, tables and code blocks, as written."""
    lines = markdown.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    tokens = _BLOCKS.parse(markdown)
    for at, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0:
            yield Block("heading", tokens[at + 1].content, int(token.tag[1]))
        elif token.level == 0 and token.map and token.type != "hr":
            text = "\n".join(lines[slice(*token.map)]).rstrip()
            if not text.startswith("<!--"):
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
    parts, joint = (sentences(block.text), " ") if block.kind == "paragraph" else (block.text.split("\n"), "\n")
    short = ([part] if len(part) <= PASSAGE_CHARACTERS else textwrap.wrap(part, PASSAGE_CHARACTERS) for part in parts)
    return pack((line for lines in short for line in lines), joint)
