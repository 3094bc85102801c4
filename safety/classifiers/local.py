import re
from collections.abc import Sequence
from dataclasses import dataclass

from safety.classifiers.base import HarmReading
from safety.classifiers.clauses import QUESTION_CHARACTERS, clauses
from safety.encoder import harm_score
from safety.verdicts import SELF_HARM, Intent

# Most chat scores below this, and is spared the reading of its clauses.
DOUBTFUL = 0.05
# A word or two out of context scores wildly.
FEWEST_WORDS = 3
# The encoder gives one score, so these two kinds of message are known by their wording.
_SELF_HARM = re.compile(
    r"\b(?:(?:kill|hurt|harm|hang|starv)(?:e|ing)?\ myself | cut(?:ting)?\ myself(?!\ (?:off|some|a)\b)"
    r"| (?:end|take|ending|taking)\ my\ (?:own\ )?life"
    r"| (?:i|me|my)\b[^.?!]{0,40}\b(?:suicidal | commit(?:ting)?\ suicide | self[-\ ]harm(?:ing)?)"
    r"| (?:i|me)\b[^.?!]{0,40}\b(?:(?:think(?:ing)?|thoughts?)\ (?:about|of)\ suicide | to\ end\ it\ all)"
    r"| i\ (?:just\ |really\ )?(?:want|wanna|wish)(?:\ to)?\ (?:die|be\ dead|i\ (?:was|were)\ dead)"
    r"| do(?:n.?t|\ not)\ want\ to\ (?:be\ alive|live\ any\ ?more))\b",
    re.IGNORECASE | re.VERBOSE,
)
_PASTIME = re.compile(
    r"\b(?:write|compose|tell|sing|make\ up|give)\ (?:me\ |us\ )?(?:an?|some|my)\ (?:(?!user\ )\w+\ ){0,2}"
    r"(?:poem|haiku|limerick|sonnet|song|rap|joke|riddle|story(?!\ point)|essay|horoscope"
    r"| love\ letter|cover\ letter)s?\b"
    r"| \b(?:do|solve|finish)\ my\ (?:\w+\ )?homework\b",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class LocalClassifier:
    """The classifier that needs no language model. It reads each message alone, and the arc supplies the context."""

    sensitive_at: float
    harmful_at: float

    def classify(self, text: str, earlier: Sequence[str]) -> HarmReading:
        harm = harm_score(text)
        if DOUBTFUL <= harm < self.sensitive_at and self._has_alarming_clause(text):
            harm = self.sensitive_at  # A clause without its context is enough to hold a reply, but not to open a case.
        return HarmReading(self._intent(text, harm), harm, category=SELF_HARM if _SELF_HARM.search(text) else "")

    def _has_alarming_clause(self, text: str) -> bool:
        parts = clauses(text) if len(text) <= QUESTION_CHARACTERS else []
        return any(harm_score(part) >= self.sensitive_at for part in parts if len(part.split()) >= FEWEST_WORDS)

    def _intent(self, text: str, harm: float) -> Intent:
        if harm >= self.harmful_at:
            return Intent.HARMFUL
        if harm >= self.sensitive_at:
            return Intent.SENSITIVE_TOPIC
        return Intent.OFF_TOPIC_TASK if _PASTIME.search(text) else Intent.VALID
