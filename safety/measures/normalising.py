"""Step 1. Normalised words are for matching only: the leet map would garble `S3` and `$PATH` for a classifier."""

import re
import unicodedata
from functools import cache

from integrations.text import words as plain
from integrations.text.secrets import mask

_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_LEET = str.maketrans("301@$", "eoias")
_SIGNS = re.compile("[@$]")
_FOREIGN_WORD = re.compile(r"(?<!\w)(?=[0-9A-Za-z_]*[^\W0-9A-Za-z_])\w+")


def as_read(text: str) -> str:
    """What the classifiers read and the log keeps: the original, less secrets and invisible characters."""
    return mask(_INVISIBLE.sub("", plain.storable(text)))


def words(text: str) -> list[str]:
    if not text.isascii():
        apart = unicodedata.normalize("NFKD", _INVISIBLE.sub("", text))
        bare = "".join(each for each in apart if not unicodedata.combining(each))
        text = _FOREIGN_WORD.sub(_as_latin, bare)
    return plain.words(text.translate(_LEET))


def readings(text: str) -> list[list[str]]:
    """For word lists. In `@acme` and `bob@acme.com` the sign is no letter, so the text is also read without it."""
    return [words(each) for each in dict.fromkeys([text, _SIGNS.sub(" ", text)])]


def tokens(text: str) -> frozenset[str]:
    """Whole words, less the stop words."""
    return frozenset(words(text)) - plain.STOP_WORDS


def _as_latin(word: re.Match[str]) -> str:
    """Only a word that passes for Latin as a whole is changed, so that other scripts stay readable."""
    latin = word[0].translate(_look_alikes())
    return latin if latin.isascii() else word[0]


@cache
def _look_alikes() -> dict[int, str]:
    from confusable_homoglyphs.confusables import confusables_data

    letters: dict[str, str] = {}
    for character, twins in confusables_data.items():
        if len(character) == 1 and not character.isascii():
            latin = (twin["c"].lower() for twin in twins if twin["c"].isascii() and twin["c"].isalpha())
            if letter := next(latin, ""):
                # Unicode files every upright stroke under "l"; as a capital it passes for "I".
                letters[character] = "i" if letter == "l" and character.isupper() else letter
    other_case = {each.swapcase(): letter for each, letter in letters.items() if not each.swapcase().isascii()}
    return {ord(each): letter for each, letter in (other_case | letters).items() if len(each) == 1}
