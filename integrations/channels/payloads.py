from collections.abc import Iterator
from typing import Any

TEXT_FIELDS = ("pretext", "title", "text", "description", "content", "value")


def texts_in(node: Any) -> Iterator[str]:
    """What the attachments, blocks or embeds of a bot's message say."""
    if isinstance(node, list):
        for each in node:
            yield from texts_in(each)
    elif isinstance(node, dict):
        for name, value in node.items():
            yield from [value] if name in TEXT_FIELDS and isinstance(value, str) else texts_in(value)
