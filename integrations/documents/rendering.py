"""A part of a document as Markdown that reads well in a chat."""

from integrations.documents.markup import tidy
from integrations.documents.model import Block, Kind, blocks

# Neither Slack nor Discord draws tables, so a row is read by counting its cells.
NARROW_COLUMNS = 3
NARROW_CHARACTERS = 80


def for_chat(markdown: str) -> str:
    """Takes whole blocks, some sentences of a paragraph, or a table's head with some of its rows."""
    return "\n\n".join(text for block in blocks(markdown) if (text := _render(block).strip("\n")).strip())


def _render(block: Block) -> str:
    if block.kind is Kind.CODE:
        return block.text
    if block.kind is Kind.HEADING:
        return f"**{tidy(block.text)}**"
    if block.kind is Kind.TABLE and len(rows := block.rows) > 1 and _is_wide(rows):
        return "\n".join(f"- {_pairs(rows[0], row)}" for row in rows[1:])
    return tidy(block.text)


def _is_wide(rows: list[list[str]]) -> bool:
    return len(rows[0]) > NARROW_COLUMNS or any(len(tidy("".join(row))) > NARROW_CHARACTERS for row in rows)


def _pairs(head: list[str], row: list[str]) -> str:
    cells = ((tidy(column), tidy(value)) for column, value in zip(head, row, strict=False))
    pairs = (f"{column}: {value}" if column else value for column, value in cells if value)
    return "; ".join(pairs).replace("\\|", "|")
