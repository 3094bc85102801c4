"""Links and search words in what people type."""

import re
from urllib.parse import SplitResult, urlsplit

from integrations.words import STOP_WORDS

_LINK = re.compile(r"https?://(?:[^\s<>()\[\]\"`|\\]|\([^\s<>()]*\))+", re.IGNORECASE)
# Words that ask about a thing's state, and so are not in its text.
_ASKING = frozenset({"anyone", "current", "currently", "know", "latest", "now", "right", "status", "today", "yet"})
MAX_KEYWORDS = 6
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


def keywords(query: str) -> str:
    """Plain words for a service's own search. None can act as an operator or a qualifier."""
    plain = dict.fromkeys(re.findall(r"\w+", without_links(query).lower()))
    wanted = [word for word in plain if word not in STOP_WORDS | _ASKING and len(word) <= MAX_KEYWORD_CHARACTERS]
    return " ".join(wanted[:MAX_KEYWORDS])
