"""The two ways, each off by default, in which a message that does not mention Murph can start a run."""

import re
from collections.abc import Sequence
from datetime import timedelta

from django.db.models import F, QuerySet

from coverage.intake import addressing
from coverage.models import Message, Overheard, Session, Thread
from integrations.channels import names
from integrations.channels.base import ChatMessage
from integrations.text.words import words

FEWEST_WORDS = 3

_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|https?://\S+|^>.*?$", re.DOTALL | re.MULTILINE)
_ANY_NAME = re.compile(r"(?<!\w)@\S+(?: [A-Z]\w+){0,2}")
_QUESTION = re.compile(
    r"[?\N{FULLWIDTH QUESTION MARK}\N{INVERTED QUESTION MARK}]|か\N{IDEOGRAPHIC FULL STOP}?$"
    r"|^(?:how (?:do|does|can|long|many|much)|(?:where|what|who|when) (?:is|are|do|does|can)"
    r"|(?:does )?anyone knows?)\b",
    re.IGNORECASE,
)


def covering_for_mentioned(incoming: ChatMessage, thread: Thread, covering: list[Session]) -> Session | None:
    """The session that answers for a person whom the message mentions."""
    for session in covering:
        if not (session.answers_for_away and _is_for(incoming, session.away_actor)):
            continue
        # Someone who writes in the thread is not away from it.
        if not thread.messages.filter(actor=session.away_actor, sent_at__gte=session.starts_at).exists():
            return session
    return None


def overhear(incoming: ChatMessage, message: Message, covering: Sequence[Session]) -> None:
    """Sets the timer for a question that opens a thread and is put to nobody in particular."""
    waits = [session.unanswered_minutes for session in covering if session.unanswered_minutes]
    opens_thread = incoming.key == incoming.address.thread and not (incoming.from_bot or incoming.from_murph)
    if waits and opens_thread and is_question(incoming.text) and not _is_addressed(incoming):
        Overheard.objects.create(message=message, due_at=incoming.sent_at + timedelta(minutes=max(waits)))


def is_question(text: str) -> bool:
    prose = _NOT_PROSE.sub(" ", text[:4000]).strip()
    return bool(_QUESTION.search(prose)) and len(words(prose)) >= FEWEST_WORDS


def at_top_level(messages: QuerySet[Message]) -> QuerySet[Message]:
    return messages.filter(key=F("thread__key"))


def _is_addressed(incoming: ChatMessage) -> bool:
    to_everyone = incoming.mentioned and set(incoming.mentioned) <= {"here", "channel", "everyone"}
    return incoming.mentions_murph or (addressing.mentions_another(incoming) and not to_everyone)


def _is_for(incoming: ChatMessage, actor: str) -> bool:
    name = names.person(incoming.address.workspace, actor)
    rest, typed = re.subn(rf"(?<!\w)@(?:{re.escape(name)}|{re.escape(actor)})(?![\w-])", " ", incoming.text)
    if not typed:  # A platform may write a name that Murph has not stored yet.
        rest = _ANY_NAME.sub(" ", rest)
    mentioned = typed if incoming.mentioned is None else actor in incoming.mentioned
    return bool(mentioned) and incoming.actor != actor and not addressing.is_pleasantry(rest)
