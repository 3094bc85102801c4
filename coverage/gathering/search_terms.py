"""From what people write in a chat to what is searched for."""

import re
from collections.abc import Sequence

from coverage.models import Message
from integrations.text.words import terms

EARLIER_CHARACTERS = 300

_OPENING = re.compile(
    r"""^(?:(?:
        (?:hi|hey|hello|hiya|good\ (?:morning|afternoon|evening))(?:\ (?:all|team|folks|everyone|there|murph))?
        (?!\ world)
        | (?:one\ )?(?:quick|dumb|silly|random)\ (?:question|q|one) | sorry\ to\ bother\ you
        | do(?:es)?\ (?:you|anyone|anybody)\ (?:know|remember) | (?:can|could)\ (?:you|someone|anyone)\ tell\ me
    )(?:[,.!:]+\s*|\s+(?:-\s+)?))+""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOSING = re.compile(
    r"(?<=[?.!,\n])\s{0,3}(?:thanks?(?: you)?(?: in advance| a lot)?|thx|tia|cheers)\W{0,9}\Z", re.IGNORECASE
)


def without_courtesies(question: str) -> str:
    """No passage holds a greeting, so one would count against every passage."""
    bare = _CLOSING.sub("", _OPENING.sub("", question.strip())).strip()
    return bare if terms(bare) else question


def earlier_subject(history: Sequence[Message]) -> str:
    """The newest message that says enough for a follow-up to lean on."""
    said = (without_courtesies(message.text) for message in reversed(history) if not message.from_murph)
    return next((text[:EARLIER_CHARACTERS] for text in said if terms(text[:EARLIER_CHARACTERS])), "")
