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
# A short word with a digit, or a number, is a name such as `S3` or `401`, and no disguise.
_CODE = re.compile(r"(?<![^\W_])(?<![@$])(?:(?=[a-z]{0,2}\d)[a-z\d]{1,3}|\d+)(?![^\W_]|[@$])")
_FOREIGN_WORD = re.compile(r"(?<!\w)(?=[0-9A-Za-z_]*[^\W0-9A-Za-z_])\w+")


def as_read(text: str) -> str:
    """What the classifiers read and the log keeps: the original, less secrets and invisible characters."""
    return mask(_INVISIBLE.sub("", plain.storable(text)))


def folded(text: str) -> str:
    """The text without case, accents, invisible characters or letters that only look Latin."""
    if not text.isascii():
        apart = unicodedata.normalize("NFKD", _INVISIBLE.sub("", text))
        bare = "".join(each for each in apart if not unicodedata.combining(each))
        text = _FOREIGN_WORD.sub(_as_latin, bare)
    return plain.fold(text)


def unleet(text: str) -> str:
    return text.translate(_LEET)


def words(text: str) -> list[str]:
    return plain.words(unleet(folded(text)))


def tokens(text: str) -> frozenset[str]:
    """A message's whole words, less the stop words. A code such as `S3` counts as written, and as `se`."""
    text = folded(text)
    return frozenset([*plain.words(unleet(text)), *_CODE.findall(text)]) - plain.STOP_WORDS


def typed_tokens(text: str) -> frozenset[str]:
    """The tokens of words that someone typed into a pattern. Here a code such as `S3` means only itself."""
    text = folded(text)
    return frozenset([*plain.words(unleet(_CODE.sub(" ", text))), *_CODE.findall(text)]) - plain.STOP_WORDS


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
