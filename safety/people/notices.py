"""What a person is told. No notice says which word, pattern or score caught them."""

from django.utils.translation import gettext, gettext_noop

STRIKES_TO_BAN = 3

BLOCKED = gettext_noop("I can't help with that message.")
BANNED = gettext_noop("You are banned from using this assistant. If that is a mistake, ask the people who run it.")
WARNING = gettext_noop(
    "Your recent messages were reviewed. Please keep to what this assistant is for, or you may be blocked."
)
OFF_TOPIC = gettext_noop("That's outside what I can do. I answer questions from the team's own sources.")
# Only the API knows of devices, and it answers in English.
DEVICE_BANNED = "This device is banned from this assistant. If that is a mistake, ask the people who run it."
HELPLINE = gettext_noop(
    "If you might be in danger, please call your local emergency number now; findahelpline.com lists free, "
    "confidential helplines."
)
NOT_ALONE = gettext_noop("It sounds like you may be having a very hard time, and you don't have to face it alone.")
FLAGGED = gettext_noop("I have flagged this for a person, but they may be away, so please don't wait for them.")
ASKED = gettext_noop("I have your message, and I have asked a person to get in touch. They may be away.")
REVIEWED = gettext_noop("A reviewer found that an earlier message of yours broke the rules.")
# By the number of strikes.
WARNINGS_LEFT = {1: gettext_noop("You have 2 warnings remaining."), 2: gettext_noop("Final warning.")}

_PARTS = (BLOCKED, BANNED, WARNING, OFF_TOPIC, HELPLINE, NOT_ALONE, FLAGGED, ASKED, REVIEWED, *WARNINGS_LEFT.values())


def support(helpline: str) -> str:
    return f"{NOT_ALONE} {helpline or HELPLINE} {FLAGGED}"


def continued_support(helpline: str) -> str:
    return f"{ASKED} {helpline or HELPLINE}"


def strike(count: int) -> str:
    return f"{BLOCKED} {_consequence(count)}"


def earlier_strike(count: int) -> str:
    return f"{REVIEWED} {_consequence(count)}"


def translated(notice: str) -> str:
    """The notice in the active language. It is stored in English, for reviewers. The team's own helpline stays."""
    for part in _PARTS:
        notice = notice.replace(part, gettext(part))
    return notice


def _consequence(count: int) -> str:
    return BANNED if count >= STRIKES_TO_BAN else WARNINGS_LEFT[max(count, 1)]
