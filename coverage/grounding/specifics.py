"""The parts of a text that must match their source to the letter: links, ids, code and names."""

import re
from itertools import pairwise

from integrations.documents.markup import plain, tidy
from integrations.text.language import language_of
from integrations.text.words import STOP_WORDS, UNSPACED, fold, sentences, stems, words

SHOWN_CHARACTERS = 120

_ADDRESS = r"[^\s<>()\[\]`*\"'\u201c\u201d\u201e\u00ab\u00bb]"
_LINK = re.compile(
    rf"(?:\b[a-z][a-z0-9+]{{1,15}}://|\bwww\.|(?<![\w.+-])[\w.+-]{{1,64}}@(?=[\w-]+\.)){_ADDRESS}+", re.I
)
_DOMAIN = re.compile(rf"(?<![\w.-])(?:[\w-]{{1,63}}\.){{1,8}}[a-z]{{2,24}}\b(?:/{_ADDRESS}*)?", re.IGNORECASE)
# Japanese and Chinese put no space after a link. Between Latin letters, a browser reads their full stop as a dot.
_UNSPACED_TEXT = re.compile(f"[{UNSPACED}\u3000-\u303f\uac00-\ud7af\uff01\uff08\uff09\uff0c\uff1a\uff1f]+")
_WIDE_DOT = re.compile("(?<=[a-z0-9])[\u3002\uff0e\uff61](?=[a-z])")
_BLOCK = re.compile(r"^[ \t>]*```[^\n`]*\n(.*?)(?:^[ \t>]*```|\Z)", re.DOTALL | re.MULTILINE)
_CODE = re.compile(r"(`{1,3})([^`\n]+)\1")
# EC2, ENG-123, v2.1, a hash, a phone number. Not 2h, 15h30 or 30-day, which are figures.
_ID = re.compile(
    r"(?<![A-Za-z0-9])(?:(?!(?:USD|EUR|GBP|CHF)\d)[A-Za-z]+\d|[A-Z]{2,}-\d|(?!\d+h\d+\b)\d+[A-Za-z]+\d|\d+-\d+-\d)"
    r"(?:[A-Za-z0-9]|[.-](?=\d))*"
)
# None of these is a top-level domain.
_FILE = re.compile(r"(?<![\w.-])[\w-]{1,63}\.(?:toml|ya?ml|json|lock|txt|cfg|conf|ini|js|html|xml|pdf|csv)\b", re.ASCII)
_NAME = re.compile(r"(?<=[\w,;)] )[^\W\d_]+(?![^\W_])")
_CALENDAR = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:jan|febr)uary|april|ju(?:ne|ly)|august"
    r"|(?:septem|octo|novem|decem)ber"
)


def missing_links(text: str, source: str) -> list[str]:
    """The text's links that the source lacks. Those in code are left to `missing_code`: no client follows them."""
    known = {form for link in _links(_unescaped(source)) for form in (link, link.partition("/")[0])}
    return sorted(link for link in _links(_without_code(text)) - known if not _FILE.fullmatch(link))


def missing_code(text: str, source: str) -> list[str]:
    """Code spans, and each line of a code block."""
    code = [line for block in _BLOCK.findall(text) for line in block.splitlines()]
    code += [span for _, span in _CODE.findall(without_blocks(text))]
    flat = _flat(f"{_unescaped(source)}\n{plain(source)}") if code else ""
    return [each.strip() for each in code if not _holds_code(flat, _flat(each).removeprefix("$ "))]


def missing_ids(text: str, source: str) -> list[str]:
    """Ids, and the names of files."""
    text = without_links(_without_code(text))
    ids = _ID.findall(text) + _FILE.findall(text)
    return [each for each in ids if not _holds_id(source, each)]


def missing_names(text: str, source: str) -> list[str]:
    """Capitalised words, days and months. German capitalises every noun, so there a capital says nothing."""
    inside = [word for sentence in sentences(text) for word in _NAME.findall(sentence) if word[0].isupper()]
    names = [*([] if language_of(text) == "de" else inside), *filter(_CALENDAR.fullmatch, words(text))]
    known = set(stems(words(source)))
    unknown = (name for name in names if name.lower() not in STOP_WORDS and not known.issuperset(stems(words(name))))
    return list(dict.fromkeys(unknown))


def prose(text: str) -> str:
    """The text without its links, code and ids, whose digits are no figures."""
    return _ID.sub(";", without_links(_CODE.sub(";", text)))


def without_links(text: str) -> str:
    return _LINK.sub(lambda link: ";" + "".join(link[0].partition(_first_unspaced(link[0]))[1:]), text)


def without_blocks(text: str) -> str:
    return _BLOCK.sub("\n", text)


def shown(text: str) -> str:
    """A part of the draft, for a reviewer to recognise."""
    text = " ".join(text.split()).rstrip(".")
    return f"\u201c{text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS].rstrip() + chr(0x2026)}\u201d"


def _without_code(text: str) -> str:
    return _CODE.sub(" ", without_blocks(text))


def _unescaped(source: str) -> str:
    """The source, both as it is written and as it reads."""
    return source + "\n" + tidy(source).replace("&amp;", "&").replace("\\_", "_")


def _first_unspaced(text: str) -> str:
    return found[0] if (found := _UNSPACED_TEXT.search(text)) else " "


def _links(text: str) -> set[str]:
    """The text's links, without "https://" or "www.". Bare domains count, since chat clients make links of them."""
    text = _UNSPACED_TEXT.sub(" ", _WIDE_DOT.sub(".", text))
    found = (re.sub(r"(?i)^(?:https?://)?(?:www\.)?", "", link) for link in _LINK.findall(text) + _DOMAIN.findall(text))
    parted = (link.rstrip(".,;:!?/").partition("/") for link in found)
    return {host.lower() + slash + path for host, slash, path in parted}


def _flat(text: str) -> str:
    """A placeholder's name is free."""
    return " ".join(re.sub(r"<[a-z][\w-]*>", "<>", fold(re.sub(r"\\?\n[ \t>]*|\\$", " ", text))).split())


def _holds_code(flat: str, code: str) -> bool:
    """`rm -rf /` is not in "rm -rf /tmp/build". `sync()` only names a function."""
    code = re.sub(r"^([\w.]+)\(\)$", r"\1", code)
    return not code or bool(re.search(rf"(?<![a-z0-9]){re.escape(code)}(?![a-z0-9])", flat))


def _holds_id(source: str, name: str) -> bool:
    """SEV-1 is also SEV1, "sev 1" and "SEV-1s", and v2.1 is also 2.1."""
    parts = re.findall(r"[a-z]+|\d+", re.sub(r"^v(?=\d)|(?<=\d)s$", "", name.lower()))
    pattern = "".join(
        # Two numbers need something between them.
        (r"[\W_]{1,2}" if before.isdigit() and part.isdigit() else r"[\W_]{0,2}") + part
        for before, part in pairwise(parts)
    )
    return bool(re.search(rf"(?<![a-z\d])v?{parts[0]}{pattern}s?(?![a-z\d])", fold(source)))
