"""Cutting rendered text to a platform's limit."""

import re
from collections.abc import Iterator

FENCE = "```"
# Room to close a code block in one part, and to open it again in the next.
_SPARE = 2 * (len(FENCE) + 1)


def fit(text: str, limit: int) -> list[str]:
    """Parts that lose nothing. They end between lines, or else words, and each closes its own code block."""
    if size(text) <= limit:
        return [text]
    parts, part, in_code = [], "", False
    for line in (piece for whole in text.split("\n") for piece in _pieces(whole, limit - _SPARE - 1)):
        if size(part) + size(line) + len(FENCE) + 1 > limit:
            parts.append(part + FENCE if in_code else part)
            part = f"{FENCE}\n" if in_code else ""
        part += f"{line}\n"
        in_code ^= line.count(FENCE) % 2 == 1
    return [each.strip("\n") for each in [*parts, part] if each.strip()]


def size(text: str) -> int:
    """A text's length by the stricter of the usual counts, in which an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def _pieces(line: str, room: int) -> Iterator[str]:
    while size(line) > room:
        head = line.encode("utf-16-le")[: 2 * room].decode("utf-16-le", "ignore")
        # Failing a space, at least keep an entity such as `&amp;` whole.
        head = head[: head.rfind(" ") + 1] if " " in head[room // 2 :] else re.sub(r"&\w{0,3}$", "", head)
        yield head
        line = line[len(head) :]
    yield line
