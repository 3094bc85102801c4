"""From what people write in a chat to what is searched for."""

import re
from collections.abc import Sequence
from itertools import islice

from coverage.models import Message
from integrations.text.words import terms

EARLIER_MESSAGES, EARLIER_CHARACTERS = 2, 200
CHARACTERS_READ = 1000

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
    """The newest messages that say enough for a follow-up to lean on."""
    said = (without_courtesies(each.text[:CHARACTERS_READ]) for each in reversed(history) if not each.from_murph)
    newest = islice(filter(terms, (text[:EARLIER_CHARACTERS] for text in said)), EARLIER_MESSAGES)
    return " ".join(reversed(list(newest)))
