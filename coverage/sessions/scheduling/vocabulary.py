"""Times of day, days of the week and dates, as people type them."""

import re
import unicodedata
from datetime import UTC, date, datetime

from dateutil import parser

from integrations.errors import MurphError

MAX_CHARACTERS = 500
DAY_MINUTES = 24 * 60
DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?s?\b\.?"
CLOCK = r"(?:noon|midday|midnight|\d{1,2}(?:[:.h]?\d\d)?(?::00)?h?(?: ?(?:[ap]m|o'?clock))?)(?![\w:])"
TO = r"(?:\b(?:to|until|till?|through|thru)\b|-)"

_NAMED_CLOCKS = {"noon": 12 * 60, "midday": 12 * 60, "midnight": DAY_MINUTES}
_CLOCK_PARTS = re.compile(r"(\d{1,2}?)(?:[:.h]?(\d\d))?(?::00)?(h?) ?(?:([ap])m|o'?clock)?")
# dateutil would take the 26 of "Dec 24-26" for a year.
_HAS_A_YEAR = re.compile(r"\d{4}|^\d\d?(?:([./-]) ?\d\d?\1 ?|(?:st|nd|rd|th)?\W*[a-z]{3,}\W+)\d\d$")
# With no am or pm, 7:30 is the morning, but 5:30 is as likely to be the afternoon.
_EARLIEST_PLAIN_HOUR = 7


def tidy(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise MurphError(f"A time or a schedule may have {MAX_CHARACTERS} characters.")
    text = re.sub(r"[\u2010-\u2015\u2212]", "-", unicodedata.normalize("NFKC", text).lower())
    text = re.sub(r"([ap])\.m\b\.?", r"\1m", text.replace("\u2019", "'"))
    return " ".join(re.sub(r"\s*\n\s*", "; ", text.strip()).split()).strip("\"'\u201c\u201d`.! ")


def weekday(word: str) -> int:
    return [day[:3] for day in DAYS].index(word[:3])


def clock(text: str, *, half: str = "", beside: str = "") -> int:
    """Minutes after midnight. `half` is "a" or "p" where other words tell; `beside` is a range's other end."""
    if text in _NAMED_CLOCKS:
        return _NAMED_CLOCKS[text]
    parts = _CLOCK_PARTS.fullmatch(text)
    hour, minute, meridiem = (int(parts[1]), int(parts[2] or 0), parts[4]) if parts else (99, 0, "")
    if not parts or minute > 59 or hour * 60 + minute > DAY_MINUTES or (meridiem and not 1 <= hour <= 12):
        raise MurphError(f"'{text}' is not a time of day. Write one such as 18:00 or 6pm.")
    if (meridiem or half) and 1 <= hour <= 12:
        return (hour % 12 + (12 if (meridiem or half) == "p" else 0)) * 60 + minute
    plain_morning = parts[2] and hour >= _EARLIEST_PLAIN_HOUR and not beside.endswith("m")
    if not (_is_24_hour(text) or _is_24_hour(beside) or plain_morning or (parts[2] and hour >= 10)):
        raise MurphError(
            f"'{text}' could be {hour % 12:02}:{minute:02} or {hour % 12 + 12}:{minute:02}. Write one of those."
        )
    return hour * 60 + minute


def show_clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def calendar_date(text: str, today: date) -> date:
    """A date in numbers or with its month's name. With no year, the next one."""
    text = re.sub(r"\b(?:the|of)\b", " ", text).strip(" ,.")
    # Dates with dots put the day first, and those that start with the year put it last.
    orders = [False] if re.match(r"\d{4}\b", text) else [True] if re.fullmatch(r"[\d. ]+", text) else [True, False]
    readings = sorted({found for order in orders if (found := _read_date(text, today, day_first=order))})
    if not readings:
        raise MurphError(f"'{text}' is not a date. Write one such as 24 December or {today.year}-12-24.")
    if len(readings) > 1:
        choices = " or ".join(f"{each.day} {each:%B}" for each in readings)
        raise MurphError(f"'{text}' could be {choices}. Write the month's name.")
    return readings[0]


def _is_24_hour(text: str) -> bool:
    parts = _CLOCK_PARTS.fullmatch(text)
    return bool(parts and not parts[4] and ("h" in text or text[0] == "0" or int(parts[1]) > 12))


def _read_date(text: str, today: date, *, day_first: bool) -> date | None:
    if pair := re.fullmatch(r"(\d\d?)[./-](\d\d?)", text):
        text = f"{pair[2]}/{pair[1]}" if day_first else f"{pair[1]}/{pair[2]}"
        day_first = False
    try:
        # What the text leaves out shows as a difference between two readings.
        defaults = datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC)
        one, other = (parser.parse(text, default=each, dayfirst=day_first, ignoretz=True) for each in defaults)
        if (one.month, one.day) != (other.month, other.day) or one.hour or one.minute:
            return None
        if one.year == other.year:
            return one.date() if _HAS_A_YEAR.search(text) else None
        return one.date().replace(year=today.year + ((one.month, one.day) < (today.month, today.day)))
    except (ValueError, ArithmeticError):
        return None
