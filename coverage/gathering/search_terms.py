"""From what people write in a chat to what is searched for."""

import re
from collections.abc import Sequence
from itertools import islice

from coverage.gathering.question import leans_on_more
from coverage.models import Message
from integrations.text import pasted, pointing
from integrations.text.emoji import without_emoji
from integrations.text.words import terms, words

EARLIER_MESSAGES, EARLIER_CHARACTERS = 2, 200
FORM_FIELDS, ANSWER_WORDS = 2, 3

_OPENING = re.compile(
    r"""^(?:(?:
        (?:hi|hey|hello|hiya|good\ (?:morning|afternoon|evening))(?:\ (?:all|team|folks|everyone|there|murph))?
        (?!\ world)
        | (?:one\ )?(?:quick|dumb|silly|random)\ (?:question|q|one) | sorry\ to\ bother\ you
        | do(?:es)?\ (?:you|anyone|anybody)\ (?:know|remember) | (?:can|could)\ (?:you|someone|anyone)\ tell\ me
    )(?:[,.!:]+\s*|\s+(?:-\s+)?))+""",
    re.IGNORECASE | re.VERBOSE,
)
# The name of a field in a workflow's form.
_LABEL = re.compile(r"\*{1,2}[^*]{1,80}\*{1,2}:?")
_CLOSING = re.compile(
    r"(?<=[?.!,\n])\s{0,3}(?:thanks?(?: you)?(?: in advance| a lot)?|thx|tia|cheers)\W{0,9}\Z", re.IGNORECASE
)


def searched_for(message: str) -> str:
    """Its question, with the line that matters of a pasted log, and without "can you answer this?"."""
    parted = pasted.part(without_emoji(message))
    lines = [line for line in parted.prose.splitlines() if not pointing.points_above(line)]
    prose = without_courtesies("\n".join(_filled_in(lines)))
    gist = "" if parted.is_routine and not leans_on_more(prose) else parted.gist
    return f"{prose}\n{gist}".strip() or message


def _filled_in(lines: list[str]) -> list[str]:
    """Of a form, only the answers that are more than a name or a choice."""
    answers = [line for line in lines if not _LABEL.fullmatch(line)]
    if len(lines) - len(answers) < FORM_FIELDS:
        return lines
    return [line for line in answers if len(words(line)) >= ANSWER_WORDS] or answers


def without_courtesies(question: str) -> str:
    """No passage holds a greeting, so one would count against every passage."""
    bare = _CLOSING.sub("", _OPENING.sub("", question.strip())).strip()
    return bare if terms(bare) else question


def earlier_subject(history: Sequence[Message]) -> str:
    """The newest messages that say enough for a follow-up to lean on."""
    said = (searched_for(each.text) for each in reversed(history) if not each.from_murph)
    newest = islice(filter(terms, (text[:EARLIER_CHARACTERS] for text in said)), EARLIER_MESSAGES)
    return " ".join(reversed(list(newest)))
