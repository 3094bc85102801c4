"""Adding precedents and false alarms to the knowledge base, and taking them out."""

from collections.abc import Iterable, Sequence

from integrations.audit import audit
from integrations.db.database import write
from integrations.encoders.embedding import embed
from integrations.errors import Conflict, MurphError, NotFound
from safety import versions
from safety.knowledge.search import in_context
from safety.models import Precedent, Screened
from safety.people import window


def get(precedent_id: int) -> Precedent:
    if precedent := Precedent.objects.filter(pk=precedent_id).select_related("screened").first():
        return precedent
    raise NotFound(f"There is no precedent {precedent_id}.")


def prepare(
    screened: Screened, earlier: Sequence[Screened] = (), status: Precedent.Status = Precedent.Status.PENDING
) -> Precedent:
    """An unsaved precedent of a message after these earlier ones. It runs the encoder: hold no transaction."""
    if not screened.text.strip() or screened.self_harm:
        raise MurphError("A message that is erased, or about self-harm, cannot go in the knowledge base.")
    text = in_context(screened.text, [each.text[: window.EXCERPT] for each in earlier])
    return Precedent(screened=screened, status=status, text=text, vectors=embed([screened.text, text]).tobytes())


def add(precedent: Precedent, *, by: str) -> None:
    """Saves a prepared precedent. A message has one, and the later judgement of it wins. Call this in a transaction."""
    versions.touch()
    if earlier := Precedent.objects.filter(screened=precedent.screened).first():
        if (earlier.status == Precedent.Status.FALSE_ALARM) == (precedent.status == Precedent.Status.FALSE_ALARM):
            return
        remove([earlier], by=by)
    precedent.added_by = by
    precedent.save()
    _audit(by, "added", precedent)


def approve(precedent_id: int, *, by: str) -> Precedent:
    """Lets a pending precedent act."""
    with write():
        versions.touch()
        precedent = get(precedent_id)
        if precedent.status != Precedent.Status.PENDING:
            raise Conflict(f"{precedent} is not pending.")
        precedent.status = Precedent.Status.ACTIVE
        precedent.save(update_fields=["status"])
        _audit(by, "approved", precedent)
    return precedent


def remove(chosen: Iterable[Precedent], *, by: str) -> None:
    with write():
        versions.touch()
        for precedent in chosen:
            _audit(by, "removed", precedent)
            precedent.delete()


def _audit(by: str, verb: str, precedent: Precedent) -> None:
    audit.record(by, verb, precedent, about=(precedent.screened.workspace, precedent.screened.user))
