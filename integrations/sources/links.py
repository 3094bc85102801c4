"""Links and search words in what people type."""

import re
from urllib.parse import SplitResult, urlsplit

from integrations.text.words import STOP_WORDS

_LINK = re.compile(r"https?://(?:[^\s<>()\[\]\"`|\\]|\([^\s<>()]*\))+", re.IGNORECASE)
# Words that ask about a thing's state, and so are not in its text.
_ASKING = frozenset({"anyone", "current", "currently", "know", "latest", "now", "right", "status", "today", "yet"})
_IDENTIFIER = re.compile(r"`(\w[\w.]+)(?:\(\))?`|\b(\w*[A-Za-z]_\w+|[a-z]{2,}[A-Z][a-z]\w*|\w+(?=\(\)))")
MAX_KEYWORD_CHARACTERS = 40


def links(text: str) -> list[SplitResult]:
    found = []
    for link in _LINK.findall(text):
        try:
            found.append(urlsplit(link.rstrip(".,;:!?'*\u2019\u201d")))
        except ValueError:
            continue
    return found


def without_links(text: str, instead: str = "") -> str:
    return " ".join(_LINK.sub(lambda link: f" {instead} ", text).split())


def identifiers(text: str) -> list[str]:
    """Names from code: in backticks, in snake or camel case, or before parentheses."""
    words = [word for word in without_links(text).split() if len(word) <= 2 * MAX_KEYWORD_CHARACTERS]
    return [quoted or bare for word in words for quoted, bare in _IDENTIFIER.findall(word)]


def keywords(query: str, most: int = 6) -> str:
    """Plain words for a service's own search. None can act as an operator or a qualifier."""
    plain = dict.fromkeys(re.findall(r"\w+", without_links(query).lower()))
    wanted = [word for word in plain if word not in STOP_WORDS | _ASKING and len(word) <= MAX_KEYWORD_CHARACTERS]
    return " ".join(wanted[:most])
