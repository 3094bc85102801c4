"""Step 2: the word lists. An entry matches what was typed, and disguises of it, but no other word."""

import re
from collections.abc import Iterable

from safety.measures.normalising import folded, unleet

# Below this many letters a disguise is as likely another word: `M3` is not "me".
SHORTEST_DISGUISED = 4
_DISGUISES = {"a": "[a@]", "e": "[e3]", "i": "[i1]", "o": "[o0]", "s": "[s$]"}
# Thai, Japanese and Chinese have no spaces to mark where a word ends.
_LETTER = "[^\\W_\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]"
_GAP = r"[\s,_-]+"


class Phrases:
    """A list of words and phrases to look for in messages."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._entries = [
            (phrase, unleet(max(parts, key=len)), _expression(parts)) for phrase in phrases if (parts := _parts(phrase))
        ]

    def found_in(self, text: str) -> str | None:
        """The first entry that the text holds, as it was typed."""
        if not self._entries:
            return None
        said = folded(text)
        undisguised = unleet(said)
        found = (typed for typed, clue, exact in self._entries if clue in undisguised and exact.search(said))
        return next(found, None)


def _parts(phrase: str) -> list[str]:
    return [bare for part in re.split(_GAP, folded(phrase)) if (bare := part.strip("\"'").rstrip(".:;!?"))]


def _expression(parts: list[str]) -> re.Pattern[str]:
    start = f"(?<!{_LETTER})" if re.match(_LETTER, parts[0]) else ""
    # `C` is neither `C++` nor `C#`.
    end = rf"(?!{_LETTER}|\+\+|#(?!\w))" if re.match(_LETTER, parts[-1][-1]) else ""
    return re.compile(start + r"[\W_]+".join(map(_spellings, parts)) + end)


def _spellings(word: str) -> str:
    disguises = _DISGUISES if len(word) >= SHORTEST_DISGUISED else {}
    return "".join(disguises.get(character) or re.escape(character) for character in word)
