"""Reads the time out of a request for a reminder."""

import re
from datetime import datetime, timedelta

from coverage.sessions.scheduling.times import EXAMPLES, parse_time
from integrations.errors import MurphError

HORIZON = timedelta(days=366)
# For "remind me tomorrow".
USUAL_HOUR = 9

_ASKED = re.compile(r"\b(?:remind|ping|nudge) (?:me|us)\b,? (.+)", re.IGNORECASE | re.DOTALL)
_QUESTION = re.compile(r"(?:how|wh\w+|of|if|is|are|was|were|do|does|did|can|will|has|have)\b", re.IGNORECASE)
_DAY = r"(?:tomorrow|tonight|today|(?:on |next |this )?(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
_CLOCK = r"(?:\d\d?(?::\d\d)? ?[ap]m|\d\d?:\d\d)"
# Words that change a day's meaning stay with it, so that the time is read whole or asked for again.
_BEFORE_A_DAY = (
    rf"(?:{_CLOCK},?|every|each|next week,?|(?:the day|\w+ (?:minute|hour|day|week)s?) (?:before|after|from))"
)
_TIME = (
    r"\b(?:in (?:\d|an? |half|one|two|three|four|five|ten)|at (?:\d|noon|midnight)|(?:on|by) \d|on \w{3,9} \d"
    rf"|this (?:morning|afternoon|evening)|(?:{_BEFORE_A_DAY} )*{_DAY})"
)
_TIME_WORDS = re.compile(_TIME, re.IGNORECASE)
_SUBJECT = re.compile(
    rf"(?:^| )(?:to|about|that|so|if|please)\b|(?<!\d\w\w) of\b|[?!]|,(?! ?(?:{_TIME}|{_CLOCK}))|\.(?: |$)",
    re.IGNORECASE,
)


def asked_time(question: str) -> str:
    """The words that say when, if this asks for a reminder. "Remind me how to deploy" is a question."""
    asked = _ASKED.search(re.sub(r"(?i)([ap])\.m\b\.?", r"\1m", question[:1000]))
    if not asked or _QUESTION.match(asked[1]):
        return ""
    found = _TIME_WORDS.search(asked[1])
    return _SUBJECT.split(asked[1][found.start() :])[0].strip() if found else ""


def may_be_time(text: str) -> bool:
    return len(text.split()) <= 8 and "?" not in text and bool(re.search(r"\d", text) or _TIME_WORDS.search(text))


def due(when: str, asked_at: datetime) -> datetime:
    """Raises `MurphError`, in words for the asker, unless this is one clear time to come."""
    if not when.strip():
        raise MurphError(f"Write a time {EXAMPLES}.")
    moment = parse_time(when, now=asked_at, hour=USUAL_HOUR)
    if not asked_at < moment <= asked_at + HORIZON:
        raise MurphError("It has to be within the coming year.")
    return moment
