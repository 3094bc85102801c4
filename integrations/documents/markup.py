"""A converted document's Markdown as it reads."""

import re

_CODE = r"(^ *```.*?(?:^ *```|\Z)|(?<!\\)`[^`\n]+`)"
_ESCAPE = re.compile(rf"{_CODE}|\\([!-/:-@\[-`{{-~])", re.DOTALL | re.MULTILINE)
_LINK = re.compile(r"(?<!\\)\[((?:[^\[\]\\\n]|\\.){0,300})\]\((?:[^()\n]|\([^()\n]*\)){0,600}\)")
_DECORATION = re.compile(r"\\([!-/:-@\[-`{-~])|[*`]+|-{3,}")


def tidy(markdown: str) -> str:
    """The Markdown without its escapes. Code stays as it is."""
    return _ESCAPE.sub(lambda found: found[1] or found[2], markdown)


def plain(markdown: str) -> str:
    """The words alone, for ranking."""
    return " ".join(_DECORATION.sub(r"\1", _LINK.sub(r"\1", markdown)).split())


def searchable(heading: str, text: str) -> str:
    """A passage as the index and the encoders read it."""
    return f"{plain(heading)}\n{plain(text)}".strip()
