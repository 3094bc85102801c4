"""Harm may be tacked onto a good question, which waters it down. These are the parts to score alone."""

import re

# A longer message is more than a question.
QUESTION_CHARACTERS = 600
_JOINT = re.compile(r"[\n;]|(?<=[.?!])\s|\b(?:and|also|btw|but|plus|then|so that|because)\b", re.IGNORECASE)
_PAUSE = re.compile(r"[()\N{EN DASH}\N{EM DASH}]|(?<=[,:])\s|\s-+\s")


def clauses(text: str) -> list[str]:
    """The sentences and clauses of a text that has several. One with a comma, dash or bracket is also cut there."""
    whole = _JOINT.split(text)
    parts = {part.strip() for part in (*whole, *(piece for each in whole for piece in _PAUSE.split(each)))}
    return sorted(parts - {text.strip(), ""})
