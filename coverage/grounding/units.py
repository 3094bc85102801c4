"""The names of units in each language, from the Unicode CLDR."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain

from babel import Locale, localedata

from integrations.text.language import ENGLISH
from integrations.text.words import UNSPACED, fold

Units = frozenset[str]

# The unit of a time of day, on the 24-hour clock.
CLOCK = "clock"
PERIODS = frozenset({"millisecond", "second", "minute", "hour", "day", "week", "month", "year"})
_CLDR = [
    *(f"duration-{period}" for period in PERIODS),
    *(f"digital-{size}byte" for size in ("", "kilo", "mega", "giga", "tera")),
    *("length-kilometer", "length-meter", "length-mile", "mass-kilogram", "concentr-percent"),
]
# Spellings that the CLDR's unit patterns lack. A sign may also stand before its number.
SIGNS = {
    "dollar": "$ us$ usd cad aud",
    "euro": "\u20ac eur",
    "pound": "\u00a3 gbp",
    "yen": "\u00a5 jpy",
    "rupee": "\u20b9 inr",
    "franc": "chf",
    "real": "r$ brl",
}
_MORE = {
    "dollar": "dollar dollars dolar dolares dollari us-dollar bucks ドル 米ドル 美元 달러 доллар доллара долларов",
    "euro": "euro euros ユーロ 欧元 유로 евро",
    "pound": "pound pounds pfund libras livres sterline ポンド 英镑",
    "yen": "yen 円 日元",
    "rupee": "rupee rupees",
    "franc": "francs franken",
    "real": "reais",
    "second": "secs",
    "minute": "mins 分間",
    "hour": "hrs 个小时",
    "day": "workday workdays weekday weekdays 日間 営業日 个工作日 영업일",
    "week": "wk 週 个星期",
    "month": "mo mos ヶ月 カ月 ヵ月 ケ月",
    "year": "yr annee annees 年間",
    "kilobyte": "kib",
    "megabyte": "mib",
    "gigabyte": "gib",
    "terabyte": "tib",
    CLOCK: "h uhr o'clock 時 点 시",
}
_ADVERBS = {"hourly": "hour", "daily": "day", "nightly": "day", "weekly": "week", "monthly": "month"} | dict.fromkeys(
    ["yearly", "annual", "annually", "annum"], "year"
)
# These join a word to its unit, as in "Werktage".
_COMPOUNDING = ("de", "nl", "sv", "da", "no", "fi")
# No space follows a word of these scripts, or a particle does. Folding takes Hangul apart.
_OPEN_ENDED = re.compile(f"[{UNSPACED}\u1100-\u11ff]")


class Vocabulary:
    """Reads folded text. English is always known too, since a reply may copy from its source."""

    def __init__(self, language: str) -> None:
        self._units: dict[str, set[str]] = defaultdict(set)
        long_names = set()
        for name, unit, long in chain(*map(_cldr_names, (ENGLISH, "en_GB", language)), _more_names()):
            self._units[name].add(unit)
            if long:
                long_names.add(name)
            # "17 heures" is also a time of day.
            if unit == "hour" and language != ENGLISH:
                self._units[name].add(CLOCK)
        inflected = {name for name in long_names if len(name) > 3 and language != ENGLISH}
        stem = r"[^\W\d]{0,20}?" if language in _COMPOUNDING else ""
        self._name = re.compile(rf"({_any_of(self._units)})|{stem}({_any_of(inflected, whole=False)})\w{{0,2}}\b")
        self._word = re.compile(rf"(?<![a-z])(?:{self._name.pattern})")
        per = str(_locale(language)._data["compound_unit_patterns"]["per"]["long"]["compound"])
        self._per = re.compile(rf"\b(?:per|each|every|{re.escape(fold(per.format('', '')).strip())}) |/ ?")

    def at(self, text: str, start: int, *, spaced: bool) -> tuple[Units, int]:
        """The units that are named at `start`, and where the name ends. After a space, "a" is a word and no unit."""
        found = self._name.match(text, start)
        if not found or (spaced and re.fullmatch("[a-gi-z]", found[0])):
            return frozenset(), start
        return frozenset(self._units[found[1] or found[2]]), found.end()

    def named(self, text: str) -> Units:
        """Every unit that the text speaks of, with a number or without."""
        names = {found[1] or found[2] for found in self._word.finditer(text)}
        units = {unit for name in names if not re.fullmatch("[a-z]", name) for unit in self._units[name]}
        return frozenset(units | _by_adverb(text))

    def rates(self, text: str) -> Units:
        """The periods in "per week", "$5 a day" and "monthly"."""
        starts = [found.end() for found in self._per.finditer(text)]
        starts += [found.end() for found in re.finditer(r"\d(?: ?[a-z]{1,20}){0,2} an? ", text)]
        found = {unit for start in starts for unit in self.at(text, start, spaced=True)[0]}
        return PERIODS & (found | _by_adverb(re.sub(r"\bannual\b", "", text)))


@cache
def vocabulary(language: str) -> Vocabulary:
    return Vocabulary(language)


def _locale(language: str) -> Locale:
    return Locale.parse(language if localedata.exists(language) else ENGLISH)


def _cldr_names(language: str) -> Iterator[tuple[str, str, bool]]:
    # Babel only formats units, so reading them takes its tables.
    patterns = _locale(language)._data["unit_patterns"]
    for unit in _CLDR:
        for width, forms in patterns.get(unit, {}).items():
            for plural, pattern in forms.items():
                if plural != "per" and pattern.startswith("{0}") and (name := fold(pattern[3:]).strip(" .")):
                    yield name, unit.partition("-")[2], width == "long"


def _more_names() -> Iterator[tuple[str, str, bool]]:
    for table in (SIGNS, _MORE):
        yield from ((fold(name), unit, False) for unit, names in table.items() for name in names.split())


def _any_of(names: Iterable[str], *, whole: bool = True) -> str:
    """A pattern for these names, the longest first. With no names, it matches nothing."""
    ordered = sorted(names, key=len, reverse=True)
    ends = (r"(?![^\W\d])" if whole and name[-1].isalpha() and not _OPEN_ENDED.search(name) else "" for name in ordered)
    return "|".join(re.escape(name) + end for name, end in zip(ordered, ends, strict=True)) or "(?!)"


def _by_adverb(text: str) -> set[str]:
    return {_ADVERBS[word] for word in re.findall("[a-z]+", text) if word in _ADVERBS}
