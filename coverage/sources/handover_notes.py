"""What the person leaving wants Murph to know, as a source for the channels of their session."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from coverage.grounding.quotes import find_quote
from coverage.models import Session
from coverage.sessions import sessions
from integrations.documents.model import blocks
from integrations.documents.passages import pack
from integrations.encoders.embedding import embed, embed_question
from integrations.encoders.encoder import Floats
from integrations.sources.base import Evidence, Place
from integrations.text.secrets import mask
from integrations.text.words import sentences, terms

NAME = "handover"
PASSAGE_CHARACTERS = 400
MAX_PASSAGES = 3
# A passage that shares no term with the question must be this near to it in meaning; one that does, half as near.
SIMILARITY = 0.4


class HandoverNotes:
    def __init__(self, name: str) -> None:
        self._name = name

    def check(self) -> str:
        return f"{Session.objects.unended().exclude(handover='').count()} notes on open sessions"

    def search(self, query: str, place: Place) -> list[Evidence]:
        scored = [
            (score, self._evidence(session, passage))
            for session in _audible(sessions.with_handover(place.workspace, place.channel), place)
            for score, passage in _matches(query, session.handover)
        ]
        return [evidence for _, evidence in sorted(scored, key=lambda each: -each[0])[:MAX_PASSAGES]]

    def allows(self, key: str, place: Place) -> bool:
        """A note is for its session's channels, also after the session has ended."""
        if not (session := Session.objects.filter(pk=key.removeprefix("session/")).first()):
            return place.audience.internal
        its_own = session.workspace == place.workspace and place.channel in sessions.channels_of(session)
        return its_own and bool(_audible([session], place))

    def _evidence(self, session: Session, passage: str) -> Evidence:
        title = f"Handover note from {session.away}" if session.away else "Handover note"
        return Evidence(
            self._name, f"session/{session.pk}", title, passage, public=session.handover_public, preferred=True
        )


def still_says(quote: str, covering: Iterable[Session], place: Place) -> bool:
    notes = [Evidence(NAME, "", "", mask(session.handover)) for session in _audible(covering, place)]
    return find_quote(quote, notes) is not None


def _audible(covering: Iterable[Session], place: Place) -> list[Session]:
    return [session for session in covering if session.handover_public or place.audience.internal]


def _matches(query: str, note: str) -> Iterator[tuple[float, str]]:
    passages, vectors = _passages(note)
    asked = set(terms(query))
    for score, passage in zip((vectors @ embed_question(query).reshape(-1)).tolist(), passages, strict=True):
        if score >= SIMILARITY / (1 if asked.isdisjoint(terms(passage)) else 2):
            yield score, passage


@lru_cache(maxsize=64)
def _passages(note: str) -> tuple[list[str], Floats]:
    """People put a separate matter in each paragraph, so paragraphs are not joined."""
    passages = [part for block in blocks(note) if block.kind != "heading" for part in _parts(block.text)] or [note]
    return passages, embed(passages)


def _parts(paragraph: str) -> Iterator[str]:
    lines = (part for line in paragraph.splitlines() for part in pack(sentences(line), " ", PASSAGE_CHARACTERS))
    return pack(lines, "\n", PASSAGE_CHARACTERS)
