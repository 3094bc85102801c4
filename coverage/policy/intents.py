"""What an asker wants, for rules to match on. A message may have several intents."""

import re
from enum import StrEnum

from integrations.text import pasted


class Intent(StrEnum):
    INFORMATION = "information"
    HOW_TO = "how_to"
    STATUS = "status"
    PROBLEM = "problem"
    REQUEST = "request"
    DECISION = "decision"


MEANINGS = {
    Intent.INFORMATION: "asks for a fact, and for nothing below",
    Intent.HOW_TO: "asks for steps",
    Intent.STATUS: "asks how something stands or when it will be done",
    Intent.PROBLEM: "reports that something is broken, or that they are stuck",
    Intent.REQUEST: "asks someone to do something",
    Intent.DECISION: "asks for approval, a choice or an opinion",
}

_PATTERNS = {
    Intent.HOW_TO: r"how (?:do|can|should|would|does) (?:i|we|you|one)|how to"
    r"|(?:steps|way|command|procedure) (?:to|for)|where do (?:i|we)|instructions|walk me through",
    Intent.STATUS: r"status(?! code)|progress|any (?:update|news|word)s?|update on|eta|where are we|yet ?\?|when will"
    r"|(?:is|are|has|have|did)\b[^.?!]{1,60}"
    r"\b(?:done|ready|finished|merged|shipped|deployed|released|fixed|live|on track)",
    Intent.PROBLEM: r"errors?|fail(?:s|ed|ing|ure)?|broken?|crash(?:es|ed|ing)?|stuck|blocked|bug|exception|is down"
    r"|tim(?:es|ed|ing) out|(?:not|n't|stopped) work(?:ing)?|doesn't work|can'?t|cannot|unable to|won'?t",
    Intent.REQUEST: r"(?:can|could|would|will) (?:you|someone|somebody|anyone)(?: please)?"
    r" (?!tell|explain|say|clarify|point|describe)\w+|(?:please|pls) (?!tell|explain|say|clarify)\w+"
    r"|i need (?:you|someone)|remind me",
    Intent.DECISION: r"(?<!how )(?:should|shall) (?:i|we)|may (?:i|we)|approv(?:e|al)|sign[ -]?off|go ahead"
    r"|ok(?:ay)? (?:to|if)|(?:do you|what do you) (?:think|recommend|prefer)|which is better|decide|green ?light",
}
_COMPILED = {intent: re.compile(rf"\b(?:{pattern})(?!\w)", re.IGNORECASE) for intent, pattern in _PATTERNS.items()}

_NOW = re.compile(
    r"\b(?:today|tonight|yesterday|right now|currently|at the moment|source of truth"
    r"|(?:what|anything|has|have)\b[\w' ]{0,30} changed"
    r"|heute|gestern|derzeit|momentan|hoy|ayer|actualmente|ahora mismo|aujourd'hui|actuellement|en ce moment"
    r"|hoje|ontem|atualmente|oggi|attualmente|vandaag|momenteel)\b|\b(?:now|yet) ?\?"
    r"|今日|今天|昨日|昨天|目前|現時点|오늘|сегодня",
    re.IGNORECASE,
)
# These ask about now in "what is the latest release?", and not in "how do I upgrade to the latest release?".
_NEWEST = re.compile(
    r"(?<!\bto the )(?<!\bmy )(?<!\bat the )\b(?:latest|current(?! (?:working )?(?:directory|folder|dir)\b)"
    r"|status(?! codes?| pages?))\b",
    re.IGNORECASE,
)


def asks_about_now(question: str) -> bool:
    """By its phrases, for when no model has read it. Those of a pasted log do not count."""
    question = pasted.part(question).prose.replace("\u2019", "'")
    return bool(_NOW.search(question) or (_NEWEST.search(question) and Intent.HOW_TO not in detect(question)))


def detect(question: str) -> set[Intent]:
    """A question's intents, from its English wording alone."""
    question = question.replace("\u2019", "'")
    return {intent for intent, pattern in _COMPILED.items() if pattern.search(question)} or {Intent.INFORMATION}
