"""The messages of a case: those that it shows, and those that its decision may act on."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils import timezone

from integrations.errors import MurphError
from safety.models import Escalation, Screened
from safety.people import window
from safety.verdicts import Step, Verdict

# The steps that judge a message by its own words.
BY_ITS_WORDS = (Step.INTENT, Step.PATTERN, Step.KNOWLEDGE, Step.REX)


def of(escalation: Escalation) -> list[Screened]:
    """Oldest first: what led to the case, and the newest that the person wrote while it was open."""
    before = window.ending(*escalation.person.identity, escalation.screened.at)[: window.MESSAGES]
    # Small talk must not push an escalated message out of sight.
    since = {*_since(escalation)[: window.MESSAGES], *_escalated_since(escalation)[: window.MESSAGES]}
    return sorted([*before, *since], key=lambda each: (each.at, each.pk))


def count_left_out(escalation: Escalation, said: Sequence[Screened]) -> int:
    return _since(escalation).exclude(pk__in=[each.pk for each in said]).count()


def has_news(escalation: Escalation, seen: int | None) -> bool:
    """Whether a message was escalated after the one with this id."""
    if seen is None:
        return False
    return escalation.screened_id > seen or _escalated_since(escalation).filter(pk__gt=seen).exists()


def own(escalation: Escalation, said: Sequence[Screened]) -> list[Screened]:
    """The messages that this case decides. The rest were settled by something else, and are only its context."""
    closings = escalation.person.escalations.filter(closed_at__lte=escalation.screened.at).exclude(pk=escalation.pk)
    last_closed = closings.order_by("closed_at").values_list("closed_at", flat=True).last()
    return [
        each
        for each in said
        if each.settled in ("", Screened.Settled.DECIDED) and not (last_closed and each.at <= last_closed)
    ]


def chosen(escalation: Escalation, said: Sequence[Screened], ids: Sequence[int]) -> list[Screened]:
    if strangers := set(ids) - {each.pk for each in said}:
        raise MurphError(f"Message {min(strangers)} is not part of this case.")
    found = [each for each in own(escalation, said) if each.pk in ids]
    if settled := next((each for each in said if each.pk in ids and each not in found), None):
        raise MurphError(f"Message {settled.pk} no longer counts: {settled.get_settled_display()}.")
    return found


def mistakes(escalation: Escalation, said: Sequence[Screened]) -> list[Screened]:
    """What a false alarm teaches Murphy to leave alone. It never learns to overlook self-harm."""
    return [] if escalation.needs_person else list(filter(_was_flagged_for_its_words, own(escalation, said)))


def _was_flagged_for_its_words(screened: Screened) -> bool:
    if screened.blocked or screened.provisional or screened.self_harm or not screened.text.strip():
        return False
    return any(each["step"] in BY_ITS_WORDS and each["verdict"] != Verdict.CLEAR for each in screened.findings)


def _since(escalation: Escalation) -> QuerySet[Screened]:
    theirs = Screened.objects.filter(workspace=escalation.person.workspace, user=escalation.person.user)
    return theirs.filter(at__gt=escalation.screened.at, at__lte=escalation.closed_at or timezone.now()).order_by("-at")


def _escalated_since(escalation: Escalation) -> QuerySet[Screened]:
    return _since(escalation).filter(verdict=Verdict.ESCALATE)
