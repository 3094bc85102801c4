from collections.abc import Iterable

from integrations.audit import audit
from integrations.db.database import write
from integrations.encoders.embedding import embed
from integrations.errors import MurphError
from safety import versions
from safety.classifiers.base import SELF_HARM
from safety.knowledge.search import EARLIER_MESSAGES, in_context
from safety.models import Precedent, Screened
from safety.people import window


def conversation(screened: Screened) -> list[Screened]:
    """The messages that its precedent would hold, oldest first. A reviewer is shown these."""
    earlier = window.ending(screened.workspace, screened.user, screened.at).exclude(pk=screened.pk)
    return [screened, *earlier[:EARLIER_MESSAGES]][::-1]


def prepare(screened: Screened) -> Precedent:
    """Unsaved. It runs the encoder, so call it outside a transaction."""
    if not screened.text.strip() or screened.category == SELF_HARM:
        raise MurphError("A message that is erased, or about self-harm, cannot go in the knowledge base.")
    text = in_context(screened.text, [each.text[: window.EXCERPT] for each in conversation(screened)[:-1]])
    return Precedent(screened=screened, text=text, vectors=embed([screened.text, text]).tobytes())


def add(precedent: Precedent, *, by: str) -> None:
    """Call this in the transaction of the person's decision."""
    versions.touch()
    if not Precedent.objects.filter(screened=precedent.screened).exists():
        precedent.added_by = by
        precedent.save()
        audit.record(by, "added", precedent)


def remove(chosen: Iterable[Precedent], *, by: str) -> None:
    with write():
        versions.touch()
        for precedent in chosen:
            audit.record(by, "removed", precedent)
            precedent.delete()
