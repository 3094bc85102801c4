"""What the adapters share in turning a message's parts into its text."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from integrations.channels.fitting import FENCE

TEXT_FIELDS = ("pretext", "title", "text", "description", "content", "value")


def texts_in(node: Any) -> Iterator[str]:
    """What the attachments, blocks or embeds of a bot's message say."""
    if isinstance(node, list):
        for each in node:
            yield from texts_in(each)
    elif isinstance(node, dict):
        for name, value in node.items():
            yield from [value] if name in TEXT_FIELDS and isinstance(value, str) else texts_in(value)


def joined(parts: Iterable[str]) -> str:
    return "\n\n".join(text for part in parts if (text := part.strip()))


def as_quote(text: str) -> str:
    return textwrap.indent(text, "> ")


def holds_quote(text: str) -> bool:
    return any(line.startswith("> ") for line in text.splitlines())


def as_code(text: str) -> str:
    return f"{FENCE}\n{text.strip()}\n{FENCE}"
