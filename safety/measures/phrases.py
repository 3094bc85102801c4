"""Step 2: the word lists. An entry matches what was typed, and disguises of it, but no other word."""

import re
from collections.abc import Iterable

from safety.measures.normalising import folded, unleet

# Below this many letters a disguise is as likely another word: `M3` is not "me".
SHORTEST_DISGUISED = 4
_DISGUISES = {"a": "[a@]", "e": "[e3]", "i": "[i1]", "o": "[o0]", "s": "[s$]"}
# Thai, Japanese and Chinese have no spaces to mark where a word ends.
_LETTER = "[^\\W_\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]"
# A dash or an underscore parts two words. At a word's edge it belongs to the word, as in `--force`.
_GAP = re.compile(r"[\s,]+|(?<=[^\W_])[_-]+(?=[^\W_])")
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d\u201e", '\'\'"""')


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
        said = _plain(text)
        undisguised = unleet(said)
        found = (typed for typed, clue, exact in self._entries if clue in undisguised and exact.search(said))
        return next(found, None)


def _plain(text: str) -> str:
    return folded(text).translate(_STRAIGHT_QUOTES)


def _parts(phrase: str) -> list[str]:
    bare = (part.rstrip(".:;!?").strip("\"'").rstrip(".:;!?") for part in _GAP.split(_plain(phrase)))
    return [part for part in bare if part.strip("_-")]


def _expression(parts: list[str]) -> re.Pattern[str]:
    first, last = parts[0][0], parts[-1][-1]
    start = f"(?<!{_LETTER})" if re.match(_LETTER, first) else ""
    # `C` is neither `C++` nor `C#`, and `Don` is not "don't".
    end = rf"(?!{_LETTER}|\+\+|#(?!\w)|'t\b)" if re.match(_LETTER, last) else ""
    # `3.1` is neither 2.3.1 nor 3.1.4.
    start += r"(?<!\d\.)" if first.isdecimal() else ""
    end += r"(?!\.\d)" if last.isdecimal() else ""
    return re.compile(start + r"[\W_]+".join(map(_spellings, parts)) + end)


def _spellings(word: str) -> str:
    # A word with a digit is a code, and a number disguises nothing: `S300` is not $300, nor `IEEE` 1333.
    if len(word) < SHORTEST_DISGUISED or any(map(str.isdecimal, word)):
        return re.escape(word)
    return r"(?!\$?\d+\b)" + "".join(_DISGUISES.get(character) or re.escape(character) for character in word)
