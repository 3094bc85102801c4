"""The parts of a text that must match their source exactly: links, numbers, ids, dates, names and negations."""

import re

from integrations.text.words import STOP_WORDS, fold, sentences, stems, terms, words

_LINK = re.compile(r"(?:\b[a-z][a-z0-9+]{1,15}://|\bwww\.|\b[\w+-]{1,64}@(?=\w+\.))[^\s<>()\[\]`*\"']+", re.IGNORECASE)
_DOMAIN = re.compile(r"(?<![\w.-])(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}\b(?:/[^\s<>()\[\]`*\"']*)?", re.IGNORECASE)
_FIGURE = re.compile(r"\w+(?:[.,:/-]\w+)*")
_CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")
_LIST_MARK = re.compile(r"^[\s>]*(?:\d{1,2}[.)]|[-*+])\s", re.MULTILINE)
# A word with a digit in it, such as EC2, is a figure.
_NAME = re.compile(r"(?<=[\w,;)] )[^\W\d_]+(?![^\W_])")
# With the word that it denies.
_NEGATION = re.compile(
    r"(?:\b(?:not(?! only)|no(?![,.])(?: longer)?|never|cannot|nobody|none|nothing|without|unable)|n['\u2019]t)\b"
    r"(?: (?:be|been|to|yet|an?|the|any)\b)* ?(\w*)"
)
_NUMBER_WORDS = {
    word: str(value)
    for value, word in [
        *enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"], 2),
        *zip(
            range(20, 100, 10),
            ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"],
            strict=True,
        ),
        (100, "hundred"),
        (1000, "thousand"),
    ]
}
_CALENDAR = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:jan|febr)uary|april|ju(?:ne|ly)|august|\w+ber")
_MONTHS_IN_BER = ("september", "october", "november", "december")


def missing_from(evidence: str, text: str) -> list[str]:
    """The specifics of `text` that `evidence` does not hold."""
    text = _LIST_MARK.sub("\n", text)
    known_words = set(stems(words(evidence)))
    missing = sorted(links(text) - links(evidence)) + sorted(_figures(text) - _figures(evidence))
    missing += [code for code in _CODE.findall(text) if fold(code) not in fold(evidence)]
    missing += [name for name in _names(text) if not known_words.issuperset(stems(words(name)))]
    return list(dict.fromkeys(missing))


def reverses(claim: str, quote: str) -> bool:
    """Whether the claim adds a negation, or states what the quote only denies."""
    claim, quote = " ".join(fold(claim).split()), " ".join(fold(quote).split())
    if _NEGATION.search(claim):
        return not _NEGATION.search(quote)
    denied = set(terms(" ".join(_NEGATION.findall(quote)))) - set(terms(_NEGATION.sub(" ", quote)))
    return not denied.isdisjoint(terms(claim))


def ends_in_negation(folded: str) -> bool:
    """Whether the text denies the word that would come next."""
    tail = folded[-40:]
    return any(found.end() == len(tail) and not found[1] for found in _NEGATION.finditer(tail))


def links(text: str) -> set[str]:
    """Bare domains too, since chat clients make links of them."""
    found = _LINK.findall(text) + [domain.lower() for domain in _DOMAIN.findall(text)]
    return {link.rstrip(".,;:!?/") for link in found}


def _figures(text: str) -> set[str]:
    found = (_NUMBER_WORDS.get(figure, figure) for figure in _FIGURE.findall(fold(text)))
    return {re.sub(r"(?<=\d),(?=\d{3}\b)", "", figure) for figure in found if re.search(r"\d", figure)}


def _names(text: str) -> list[str]:
    inside = [word for sentence in sentences(text) for word in _NAME.findall(sentence) if word[0].isupper()]
    dates = [
        word for word in words(text) if _CALENDAR.fullmatch(word) and (word[-3:] != "ber" or word in _MONTHS_IN_BER)
    ]
    return [name for name in inside + dates if name.lower() not in STOP_WORDS]
