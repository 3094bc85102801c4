"""The time zone that a typed time names."""

import re
from datetime import timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from integrations.errors import MurphError
from integrations.host.files import suggest
from integrations.runtime import runtime
from integrations.text.words import fold

# People write EST and CET all year round, and mean the clock on the wall.
SHORT_NAMES = {
    "UTC": "utc gmt",
    "Europe/Berlin": "cet cest",
    "Europe/Athens": "eet eest",
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cdt",
    "America/Denver": "mt mdt",
    "America/Los_Angeles": "pt pst pdt pacific",
    "Asia/Tokyo": "jst",
    "Australia/Sydney": "aedt",
}
SHARED_NAMES = {
    "ist": "Asia/Kolkata, Europe/Dublin or Asia/Jerusalem",
    "cst": "America/Chicago or Asia/Shanghai",
    "bst": "Europe/London or Asia/Dhaka",
    "mst": "America/Denver or America/Phoenix",
    "aest": "Australia/Sydney or Australia/Brisbane",
}
_CONTINENTS = ("Africa/", "America/", "Asia/", "Australia/", "Europe/", "Pacific/Auckland", "Pacific/Honolulu")
_OFFSET = re.compile(r"(?<!etc/)\b(?:utc|gmt) ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?\b")
_REGION = re.compile(r"\b(?:africa|america|asia|australia|europe|pacific)/[\w/-]+")


def named(name: str | None = None) -> tzinfo:
    """The zone of this name, or the configured one."""
    name = name or runtime.current().config.timezone
    if not (found := _names().get(fold(name).strip().removesuffix(" time"))):
        raise MurphError(f"'{name}' is not a time zone. {_nearest(name)}")
    return ZoneInfo(found)


def take(text: str, default: str | None = None) -> tuple[str, tzinfo]:
    """Lower-case text without the zone that it names, and that zone."""
    text = fold(text)
    zones = {named(name) for name in _pattern().findall(_OFFSET.sub(" ", text))}
    for sign, hours, minutes in _OFFSET.findall(text):
        zones.add(timezone(int(f"{sign}1") * timedelta(hours=int(hours), minutes=int(minutes or 0))))
    text = _pattern().sub(" ", _OFFSET.sub(" ", text))
    if unknown := _REGION.search(text):
        named(unknown[0])
    if shared := next((word for word in re.findall(r"[a-z]+", text) if word in SHARED_NAMES), None):
        raise MurphError(f"{shared.upper()} can mean several time zones. Write {SHARED_NAMES[shared]}.")
    if len(zones) > 1:
        raise MurphError(f"Use one time zone, not {' and '.join(sorted(map(str, zones)))}.")
    return re.sub(r"[()]", " ", text), zones.pop() if zones else named(default)


def _nearest(name: str) -> str:
    hint = suggest(name, [each for each in _names() if "/" in each])
    return hint if hint.startswith("Did") else "Write one such as Europe/Berlin."


@cache
def _names() -> dict[str, str]:
    """Every name that `timezone` in the configuration may hold is among them."""
    official = {name: name for name in sorted(available_timezones())} | {"MST": "America/Phoenix"}
    cities = {name.rpartition("/")[2].replace("_", " "): name for name in official if name.startswith(_CONTINENTS)}
    spaced = {name.replace("_", " "): name for name in official if "/" in name}
    short = {word: name for name, words in SHORT_NAMES.items() for word in words.split()}
    return {key.lower(): name for layer in (official, cities, spaced, short) for key, name in layer.items()}


@cache
def _pattern() -> re.Pattern[str]:
    names = "|".join(map(re.escape, sorted(_names().keys() - SHARED_NAMES.keys(), key=len, reverse=True)))
    return re.compile(rf"(?:\bin )?(?<![a-z/])({names})(?![\w/])(?: time\b)?")
