"""A ticket as Markdown: its state comes first, since that passage goes with every other that is read."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

_NUMBER = r"-[1-9][0-9]{0,8}\b"
_KEY_LIKE = re.compile(rf"(?<![^\W_])(?!(?:AES|CVE|GPT|ISO|PEP|RFC|RSA|SHA|SOC|TLS|UTF)-)[A-Z]{{2,5}}{_NUMBER}")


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


def issue_keys(text: str, prefixes: Collection[str]) -> tuple[list[str], list[str]]:
    """The keys in a text, such as ENG-123, that have one of these prefixes, and those that have another.

    Another team's issue is never read. It is still named, so that none of ours stands in for it.
    """
    ours = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, prefixes))}){_NUMBER}", re.IGNORECASE)
    return [key.upper() for key in ours.findall(text)], _KEY_LIKE.findall(ours.sub(" ", text))


def listed(lead_in: str, names: Iterable[str]) -> str:
    """A sentence, or nothing if there are no names."""
    joined = ", ".join(names)
    return f"{lead_in} {joined}." if joined else ""
