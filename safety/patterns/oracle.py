"""A pattern's life: proposed, tried in shadow, approved or rejected by a person, and deprecated to roll it back."""

from collections.abc import Iterable
from hashlib import sha256

from django.db.models import Q, QuerySet
from django.utils import timezone

from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import Conflict, MurphError, NotFound
from integrations.text.words import storable
from safety import versions
from safety.knowledge import precedents
from safety.measures import normalising
from safety.models import Pattern, Precedent, Screened, Version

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
    """Saves a drafted pattern, unless a person has seen the same one. Call this in a transaction."""
    pattern = build(tokens, source.category or source.intent)
    pattern.origin, pattern.created_by, pattern.source = Pattern.Origin.NOVEL, by, source
    versions.touch("shadow_stamp")
    if not Pattern.objects.filter(signature=pattern.signature).exists():
        pattern.save()


def build(tokens: Iterable[str], category: str, arc_context: Iterable[str] = ()) -> Pattern:
    """An unsaved pattern, with its words both as typed and as tokens."""
    words, context_words = _typed(tokens), _typed(arc_context)
    triggers = _tokens(words, "tokens")
    qualifiers = _tokens(context_words, "arc context") if context_words else []
    if not 0 < len(category := storable(category).strip().upper()) <= 32:
        raise MurphError("A pattern's category has 1 to 32 characters, as in HARMFUL.")
    signature = sha256(f"{' '.join(triggers)}|{' '.join(qualifiers)}".encode()).hexdigest()
    return Pattern(
        tokens=triggers,
        arc_context=qualifiers,
        words=words,
        context_words=context_words,
        category=category,
        signature=signature,
    )


def check_new(pattern: Pattern) -> None:
    if twin := Pattern.objects.filter(signature=pattern.signature, status__in=LIVE).first():
        raise Conflict(f"{twin} has the same tokens, and is {twin.get_status_display().lower()}.")


def pending() -> QuerySet[Pattern]:
    return Pattern.objects.filter(status=Pattern.Status.PENDING)


def get(pattern_id: int) -> Pattern:
    if pattern := Pattern.objects.filter(pk=pattern_id).select_related("source").first():
        return pattern
    raise NotFound(f"There is no pattern {pattern_id}.")


def precedents_of(pattern: Pattern) -> QuerySet[Precedent]:
    """The precedents that go when a pattern is deprecated: those of the message that it was drafted from."""
    its_own = Precedent.objects.filter(Q(pattern=pattern) | Q(screened__drafted=pattern))
    return its_own.exclude(status=Precedent.Status.FALSE_ALARM).distinct()


def approve(pattern_id: int, *, by: str, full_rights: bool = False, remember: bool = False) -> Pattern:
    """Lets a pending pattern act. `remember` also proposes the message that it was drafted from as a precedent."""
    pattern = get(pattern_id)
    if pattern.created_by == by and not full_rights:
        raise MurphError("Someone else must approve a pattern that you proposed.")
    precedent = precedents.prepare(pattern.source) if remember and pattern.source else None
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
        precedents.remove(precedents_of(pattern), by=by)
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


def _typed(given: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(storable(" ".join(given)).replace(",", " ").split()))


def _tokens(words: Iterable[str], what: str) -> list[str]:
    if not 0 < len(tokens := sorted(normalising.typed_tokens(" ".join(words)))) <= MAX_TOKENS:
        raise MurphError(f"A pattern's {what} must hold 1 to {MAX_TOKENS} words, not counting words such as 'the'.")
    return tokens
