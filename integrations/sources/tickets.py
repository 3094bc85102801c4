"""A ticket as Markdown: its state comes first, since that passage goes with every other that is read."""

from collections.abc import Iterable
from typing import NamedTuple


class Comment(NamedTuple):
    author: str
    # ISO 8601.
    at: str
    text: str


def ticket(state: Iterable[str | None], description: str | None, comments: Iterable[Comment] = ()) -> str:
    parts = [" ".join(filter(None, state)), "# Description", description or ""]
    for comment in sorted(comments, key=lambda comment: comment.at):
        parts += [f"# Comment by {comment.author} on {comment.at[:10]}", comment.text]
    return "\n\n".join(parts)


def listed(lead_in: str, names: Iterable[str]) -> str:
    """A sentence, or nothing if there are no names."""
    joined = ", ".join(names)
    return f"{lead_in} {joined}." if joined else ""
