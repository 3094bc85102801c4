"""Text as words and sentences, for matching."""

import re
import threading
import unicodedata

import Stemmer

STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about after all also am an and any are as at be because been before being but by can could d did do does
        doing for from had has have having he her here him his how i if in into is it its just ll m may me might must
        my of on or our please re s shall she should so some such t than that the their them then there these they
        this those to too us ve very was we were what when where which while who whom whose why will with would you
        your""",
    )
)

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"([{UNSPACED}]+)|([^\\W_{UNSPACED}]+)")
_ACCENT = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\ufeff]")
# Each would become plain digits, and join the number before it.
_RAISED = re.compile("(?<=[0-9])(?=[\u00b2\u00b3\u00b9\u2070\u2074-\u207b])")
_FRACTION = re.compile("(?<=[0-9])(?=[\u00bc-\u00be\u2150-\u215e\u2080-\u2089])")
_SENTENCE_END = re.compile(r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<=[.!?])\s+(?=[^a-z\s])|(?<=[\u3002\uff01\uff1f])|\n\s*\n")
_local = threading.local()


def fold(text: str) -> str:
    """The text without case, accents or invisible characters."""
    if text.isascii():
        return text.lower()
    apart = _FRACTION.sub(" ", _RAISED.sub("^", text))
    return _ACCENT.sub("", unicodedata.normalize("NFKD", apart).casefold())


def words(text: str) -> list[str]:
    """Scripts that are written without spaces give overlapping pairs of characters."""
    found = []
    for unspaced, word in _WORD.findall(fold(text)):
        found += [word] if word else [unspaced[at : at + 2] for at in range(max(len(unspaced) - 1, 1))]
    return found


def holds(text: str, phrase: str) -> bool:
    """Whether the phrase's words stand together in the text, whatever their case, spacing or markup."""
    return f" {' '.join(words(phrase))} " in f" {' '.join(words(text))} "


def stems(plain_words: list[str]) -> list[str]:
    if not hasattr(_local, "stemmer"):  # A stemmer must not be shared between threads.
        # With no cache, which gains little, and is slow to purge under a text of many different words.
        _local.stemmer = Stemmer.Stemmer("english", 0)
    return list(_local.stemmer.stemWords(plain_words))


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    return stems([word for word in words(text) if word not in STOP_WORDS])


def sentences(text: str) -> list[str]:
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip())]


def storable(text: str) -> str:
    """The text without the NULs and lone surrogates that databases refuse."""
    return re.sub("[\0\ud800-\udfff]", "", text)
