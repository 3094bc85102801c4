"""A part of a document as Markdown that reads well in a chat."""

import re

from integrations.documents.markup import plain
from integrations.documents.model import Block, Kind, blocks

# Neither Slack nor Discord draws tables, so a row is read by counting its cells.
NARROW_COLUMNS = 3
NARROW_CHARACTERS = 80


def for_chat(markdown: str) -> str:
    """Takes whole blocks, some sentences of a paragraph, or a table's head with some of its rows."""
    return "\n\n".join(text for block in blocks(markdown) if (text := _render(block).strip("\n")).strip())


def _render(block: Block) -> str:
    if block.kind is Kind.NOTE:  # It will stand in a quote, and chats cannot nest those.
        return for_chat(re.sub(r"(?m)^ {0,3}(?:> ?)+", "", block.text))
    if block.kind is Kind.HEADING:
        return f"**{block.text}**"
    if block.kind is Kind.TABLE and len(rows := block.rows) > 1 and (_is_wide(rows) or not any(rows[0])):
        return "\n".join(f"- {_pairs(rows[0], row)}" for row in rows[1:])
    return block.text


def _is_wide(rows: list[list[str]]) -> bool:
    """Two columns are often a name and its value, with no head."""
    is_long = any(len(plain("".join(row))) > NARROW_CHARACTERS for row in rows)
    return len(rows[0]) > NARROW_COLUMNS or (len(rows[0]) > 2 and is_long)


def _pairs(head: list[str], row: list[str]) -> str:
    # A row that spans the table belongs to no column.
    if not any(row[1:]):
        return row[0]
    if not any(head):
        return f"{row[0]}: {'; '.join(filter(None, row[1:]))}".removeprefix(": ").replace("\\|", "|")
    cells = zip(head, row, strict=False)
    pairs = (f"{column}: {value}" if column else value for column, value in cells if value)
    return "; ".join(pairs).replace("\\|", "|")
