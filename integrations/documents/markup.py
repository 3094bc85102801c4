"""Markdown without the clutter that exporters and site generators leave in it."""

import re

_CODE = re.compile(r"(^ *```.*?(?:^ *```|\Z)|`[^`\n]+`)", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(rf"{_CODE.pattern}|<!--(?:(?!<!--).)*?-->|\{{/\*(?:(?!\{{/\*).)*?\*/\}}", _CODE.flags)
_BREAK = re.compile(r"<br ?/?>|</(?:p|li|td|th)>", re.IGNORECASE)
_TAG = re.compile(r"</?(?:a|b|i|u|p|em|strong|span|div|img|sup|sub|kbd|ul|li|details|summary)(?:\s[^<>]{0,300})?/?>")
_TARGET = r"\((?:[^()\n]|\([^()\n]*\)){0,600}\)"
_LABEL = r"\[((?:[^\[\]\\\n]|\\.){0,300})\]"
_IMAGE = re.compile(f"!{_LABEL}{_TARGET}")
_LINK = re.compile(f"{_LABEL}{_TARGET}")
_LINK_INSIDE_SITE = re.compile(rf"{_LABEL}(?!\((?:https?|mailto):){_TARGET}")
_CODE_OR_LINK_TO_CODE = re.compile(
    rf"{_CODE.pattern}|(?<!!)(?=\[[^\]\n]{{0,300}}`){_LINK_INSIDE_SITE.pattern}", _CODE.flags
)
_NEEDLESS_ESCAPE = re.compile(r"\\([.,()+!#/-])")
_DECORATION = re.compile(r"[*`]+|\\(?=[_*\[\]<>|])|-{3,}")


def without_comments(markdown: str) -> str:
    """What a page hides from its readers is often what no longer holds. Code stays as it is."""
    return _COMMENT.sub(lambda found: found[1] or "", markdown)


def tidy(markdown: str) -> str:
    """For people to read in a chat, where anchors, images and relative links lead nowhere. Code stays as it is."""
    # Splitting at code would cut such a link in two.
    parts = _CODE.split(_CODE_OR_LINK_TO_CODE.sub(lambda found: found[1] or found[2], markdown))
    for at in range(0, len(parts), 2):
        prose = _IMAGE.sub("", _TAG.sub("", _BREAK.sub(" ", parts[at])))
        parts[at] = _NEEDLESS_ESCAPE.sub(r"\1", _LINK_INSIDE_SITE.sub(r"\1", prose))
    return "".join(parts)


def plain(markdown: str) -> str:
    """The words alone, for ranking."""
    return " ".join(_DECORATION.sub("", _LINK.sub(r"\1", tidy(markdown))).split())


def searchable(heading: str, text: str) -> str:
    """A passage as the index and the encoders read it."""
    return f"{plain(heading)}\n{plain(text)}".strip()
