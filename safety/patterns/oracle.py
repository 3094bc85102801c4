"""A pattern's life: proposed, tried in shadow, approved or rejected by a person, and deprecated to roll it back."""

from collections.abc import Iterable
from hashlib import sha256

from django.db.models import QuerySet
from django.utils import timezone

from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import Conflict, MurphError, NotFound
from integrations.text.words import storable
from safety import versions
from safety.knowledge import precedents
from safety.measures import normalising
from safety.models import Pattern, Screened, Version

MAX_TOKENS = 20
LIVE = (Pattern.Status.PENDING, Pattern.Status.ACTIVE)


def propose(
    tokens: Iterable[str], category: str, arc_context: Iterable[str] = (), *, origin: Pattern.Origin, by: str
) -> Pattern:
    pattern = build(tokens, category, arc_context)
    pattern.origin, pattern.created_by = origin, by
    with write():
        versions.touch("shadow_stamp")
        check_new(pattern)
        pattern.save()
        audit.record(by, "proposed", pattern)
    return pattern


def propose_novel(tokens: Iterable[str], source: Screened, *, by: str) -> None:
    """What a person has rejected or rolled back is not proposed again. Call this in a transaction."""
    pattern = build(tokens, source.category or source.intent)
    pattern.origin, pattern.created_by, pattern.source = Pattern.Origin.NOVEL, by, source
    versions.touch("shadow_stamp")
    if not Pattern.objects.filter(signature=pattern.signature).exists():
        pattern.save()


def build(tokens: Iterable[str], category: str, arc_context: Iterable[str] = ()) -> Pattern:
    """Unsaved, with its words normalised as a message's are."""
    given = " ".join(arc_context).strip()
    triggers, qualifiers = _tokens(" ".join(tokens), "tokens"), _tokens(given, "arc context") if given else []
    if not 0 < len(category := storable(category).strip().upper()) <= 32:
        raise MurphError("A pattern's category has 1 to 32 characters, as in HARMFUL.")
    signature = sha256(f"{' '.join(triggers)}|{' '.join(qualifiers)}".encode()).hexdigest()
    return Pattern(tokens=triggers, arc_context=qualifiers, category=category, signature=signature)


def check_new(pattern: Pattern) -> None:
    if twin := Pattern.objects.filter(signature=pattern.signature, status__in=LIVE).first():
        raise Conflict(f"{twin} has the same tokens, and is {twin.get_status_display().lower()}.")


def pending() -> QuerySet[Pattern]:
    return Pattern.objects.filter(status=Pattern.Status.PENDING)


def get(pattern_id: int) -> Pattern:
    if pattern := Pattern.objects.filter(pk=pattern_id).select_related("source").first():
        return pattern
    raise NotFound(f"There is no pattern {pattern_id}.")


def check_second_person(pattern_id: int, approver: str) -> None:
    """For every approver but those with full rights."""
    if get(pattern_id).created_by == approver:
        raise MurphError("Someone else must approve a pattern that you proposed.")


def approve(pattern_id: int, *, by: str, remember: bool = False) -> Pattern:
    """`remember` says that the approver has read the conversation behind the pattern, and wants it kept."""
    source = get(pattern_id).source
    precedent = precedents.prepare(source) if remember and source else None
    with write():
        pattern = _move(pattern_id, Pattern.Status.PENDING, Pattern.Status.ACTIVE, "approved", by)
        versions.bump(Version.Change.PATTERN, f"{pattern} was approved.", by=by)
        if precedent:
            precedent.pattern = pattern
            precedents.add(precedent, by=by)
    return pattern


def reject(pattern_id: int, *, by: str) -> Pattern:
    with write():
        return _move(pattern_id, Pattern.Status.PENDING, Pattern.Status.REJECTED, "rejected", by)


def deprecate(pattern_id: int, *, by: str) -> Pattern:
    with write():
        pattern = _move(pattern_id, Pattern.Status.ACTIVE, Pattern.Status.DEPRECATED, "deprecated", by)
        pattern.precedents.all().delete()
        versions.bump(Version.Change.PATTERN, f"{pattern} was deprecated.", by=by)
    return pattern


def _move(pattern_id: int, old: Pattern.Status, new: Pattern.Status, verb: str, by: str) -> Pattern:
    versions.touch("shadow_stamp")
    pattern = get(pattern_id)
    if pattern.status != old:
        state = pattern.get_status_display().lower()
        raise Conflict(f"{pattern} is {state}. It can be {verb} only while it is {old.label.lower()}.")
    pattern.status, pattern.decided_by, pattern.decided_at = new, by, timezone.now()
    pattern.save(update_fields=["status", "decided_by", "decided_at"])
    audit.record(by, verb, pattern)
    return pattern


def _tokens(text: str, what: str) -> list[str]:
    if not 0 < len(tokens := sorted(normalising.tokens(text))) <= MAX_TOKENS:
        raise MurphError(f"A pattern's {what} must hold 1 to {MAX_TOKENS} words, not counting words such as 'the'.")
    return tokens
