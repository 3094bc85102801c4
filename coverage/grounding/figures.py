"""The figures in a text, each with its unit, however it is spelt: 1.000,50, two weeks, 2h, 3:30 PM."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from text_to_num import alpha2digit

from coverage.grounding.units import CLOCK, SIGNS, Units, vocabulary
from integrations.text.language import ENGLISH
from integrations.text.words import STOP_WORDS, fold, stems

# The languages whose number words can be read.
SPELT = ("en", "de", "es", "fr", "it", "nl", "pt", "da")

_SIGN = {sign: unit for unit, signs in SIGNS.items() for sign in signs.split()}
_NUMBER = re.compile(
    rf"""(?:(?<![a-z])(?P<sign>{"|".join(map(re.escape, _SIGN))})\ ?|(?<![a-z\d]))
    (?:(?P<hour>\d\d?)(?:(?:[:h.](?P<minute>[0-5]\d))?\ ?(?P<half>[ap])\.?m\b|[:h](?P<minute24>[0-5]\d)(?![\d:]))
    |(?P<digits>\d{{1,3}}(?:[\ '\u2019]\d{{3}})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*)
     (?:(?P<scale>k\b|bn\b|(?(sign)m\b|(?!))|\ ?(?:\u4e07|thousand\b|mill(?:ion|on)\w*|mio\b|billion\b)))?)""",
    re.VERBOSE,
)
_SCALES = {"k": 3, "t": 3, "\u4e07": 4, "m": 6, "b": 9}
_GAP = re.compile(r"[ *_)+-]{0,4}(?:de |d')?")
_WORD = re.compile(r"[^\W\d_]+")
# The words that may stand between a number and its unit, as in "240 annual leave hours".
MODIFIERS = 2
_LEADS_ON = re.compile("per|each|every|last|next|within|over|under|until|during|across|through|since|without|ago")
# 2024年3月15日 is a date, and not so many years and days.
_DATE = re.compile(r"(?<=\d{4})\u5e74|(\d\u6708\d\d?)\u65e5")
# Only what is exact: a day of leave is not 24 hours.
_SIZES = {
    "second": ("second", 1),
    "minute": ("second", 60),
    "hour": ("second", 3600),
    "day": ("day", 1),
    "week": ("day", 7),
    "month": ("month", 1),
    "year": ("month", 12),
}
_MONTHS = "january february march april may june july august september october november december"
# What a source says without a number, and a reply may say with one.
_IMPLIED = {
    r"twice|double[ds]?|both|couple|pair": "2",
    r"once|single": "1",
    r"dozen": "12",
    r"half": "50%",
    r"half an hour|half[- ]hour": "30 minutes",
    r"fortnight(?:ly)?|bi-?weekly|every other week": "2 weeks",
    r"quarter(?:ly)?": "3 months",
    r"noon|midday": "12 pm",
    r"midnight": "12 am",
} | {month: str(number) for number, month in enumerate(_MONTHS.split(), 1)}
# In small letters, these are no months.
_VERBS = re.compile(r"\b(?:may|march)\b|\bMay(?= (?:I|we)\b)")
# "per month", "a calendar year". Not "every five years".
_ONE = re.compile(r"\b(?:an?|per|each|every) (?=([a-z]+)(?: ([a-z]+[a-rt-z])\b)?)")


@dataclass(frozen=True)
class Figure:
    # As written, but folded.
    text: str
    # Outside English, "1.500" has two readings.
    values: frozenset[str]
    units: Units = frozenset()
    # The word after it, if that is no unit.
    noun: str = ""
    in_words: bool = False

    @property
    def is_duration(self) -> bool:
        return not self.units.isdisjoint(_SIZES)

    def is_in(self, other: "Figure") -> bool:
        """Whether the other gives this figure. A bare number is in any figure of that value."""
        if not self.units:
            return not self.values.isdisjoint(other.values)
        return not self._amounts().isdisjoint(other._amounts())

    def measures_like(self, other: "Figure") -> bool:
        return bool(self.units & other.units or (self.noun and stems([self.noun]) == stems([other.noun])))

    def _amounts(self) -> set[tuple[str, Decimal | str]]:
        sizes = [_SIZES.get(unit, (unit, 1)) for unit in self.units]
        return {
            (base, Decimal(value) * size if re.fullmatch(r"\d+(\.\d+)?", value) else value)
            for base, size in sizes
            for value in self.values
        }


def stated(text: str, language: str) -> list[Figure]:
    """The figures that a text asserts. Many number words have other uses: "one", "sei", "neuf"."""
    found = _figures(text, language)
    return [each for each in found if not each.in_words or _is_meant_as_number(each, language)]


def given(text: str, language: str) -> list[Figure]:
    """Every figure that can be read out of a text, for another to rest on."""
    folded = fold(_VERBS.sub(" ", text))
    implied = [figure for words, figure in _IMPLIED.items() if re.search(rf"\b(?:{words})\b", folded)]
    implied += [f"1 {unit}" for words in _ONE.findall(folded) for unit in words if len(unit) > 2]
    # The number in an id, and the 5 of "5pm".
    implied += re.findall(r"(?<=[a-z])\d+(?:\.\d+)*|\b\d\d?(?=(?::00)? ?p\.?m\b)", folded)
    loose = [replace(each, text="", noun="") for each in _in_digits(" ; ".join(implied), ENGLISH)]
    return [*_figures(text, language), *loose]


def with_digits(text: str, language: str) -> str:
    return alpha2digit(text, language, 0) if language in SPELT else text


def _figures(text: str, language: str) -> list[Figure]:
    text = re.sub(r"(?<=\S)[ \t]*\n[ \t>]*(?=[^\s\d|*+-])", " ", text)
    found = list(_in_digits(text, language))
    if language in SPELT:
        known = {(each.values, each.units) for each in found}
        spelt = _in_digits(with_digits(text, language), language)
        found += [replace(each, in_words=True) for each in spelt if (each.values, each.units) not in known]
    return found


def _is_meant_as_number(figure: Figure, language: str) -> bool:
    if language != ENGLISH:
        return bool(figure.units) and "1" not in figure.values
    ordinal = figure.noun in ("st", "nd", "rd", "th")
    return bool(figure.units) or not (ordinal or figure.values & {"0", "1", "1000", "1000000", "1000000000"})


def _in_digits(text: str, language: str) -> Iterator[Figure]:
    text = _DATE.sub(r"\1 ", fold(text))
    for found in _NUMBER.finditer(text):
        if found["hour"] and not found["sign"]:
            yield _time(found)
            continue
        values = _values(found["digits"] or found["hour"], language, (found["scale"] or "").strip())
        if found["sign"]:
            yield Figure(found[0], values, frozenset({_SIGN[found["sign"]]}))
            continue
        units, end, noun = _unit_after(text, found.end(), language)
        if units == {CLOCK} and re.fullmatch(r"\d\d?", found[0]):
            values = frozenset(map(str, _either_half(int(found[0]))))
        yield Figure(text[found.start() : end], values, units, noun)


def _time(found: re.Match[str]) -> Figure:
    hour, minute = int(found["hour"]), found["minute"] or found["minute24"] or "00"
    hours = {hour % 12 + (12 if found["half"] == "p" else 0)} if found["half"] else _either_half(hour)
    return Figure(found[0], frozenset(f"{each}:{minute}".removesuffix(":00") for each in hours), frozenset({CLOCK}))


def _either_half(hour: int) -> set[int]:
    return {hour, hour + 12} if hour < 12 else {hour}


def _values(digits: str, language: str, scale: str) -> frozenset[str]:
    digits = re.sub(r"[ '\u2019]", "", digits)
    readings: set[str] = set()
    for group, point in (",.", ".,"):
        whole = rf"\d+|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+"
        if re.fullmatch(rf"(?:{whole})(?:[{point}]\d+)?", digits) and not (readings and language == ENGLISH):
            readings.add(re.sub(r"^0+(?=\d)", "", digits.replace(group, "").replace(point, ".")))
    if scale and readings:
        scaled = {f"{Decimal(each).scaleb(_SCALES[scale[0]]).normalize():f}" for each in readings}
        # A pension plan, and no amount.
        return frozenset(readings if digits + scale == "401k" else scaled)
    # What is left is a version or a list.
    return frozenset(readings or {digits})


def _unit_after(text: str, end: int, language: str) -> tuple[Units, int, str]:
    """The units of the number that ends at `end`, where the figure ends, and failing a unit its noun."""
    at, first = end, None
    for _ in range(MODIFIERS + 1 if language == ENGLISH else 2):
        start = gap.end() if (gap := _GAP.match(text, at)) else at
        units, after = vocabulary(language).at(text, start, spaced=start > end)
        if units:
            return units, after, ""
        word = _WORD.match(text, start)
        # In "10 seats per month", the month is no unit of the ten.
        if not word or word[0] in STOP_WORDS or _LEADS_ON.fullmatch(word[0]):
            break
        first = first or word
        # A plural is what is counted. In other languages, a short word is most often a preposition.
        if re.search("[^su]s$", word[0]) if language == ENGLISH else len(word[0]) < 5:
            break
        at = word.end()
    # In "3 bis 5", the word only joins two numbers.
    joins = first and re.match(r" ?\d", text[first.end() : first.end() + 2])
    return frozenset(), end, first[0] if first and not joins else ""
