"""Escalations: opened by Murphy, decided within six hours, and applied on the person's next message."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import Conflict, NotFound
from integrations.jobs import outbox
from integrations.text.words import storable
from safety.classifiers.base import SELF_HARM
from safety.knowledge import precedents
from safety.models import Escalation, Person, Screened
from safety.people import standing, strikes, window


@dataclass(frozen=True)
class Review:
    """A person's decision, with the two things that only a person may add."""

    decision: Escalation.Decision
    note: str = ""
    strike: bool = False
    # Put the conversation in the knowledge base.
    remember: bool = False


def waiting() -> QuerySet[Escalation]:
    return Escalation.objects.filter(decision="").select_related("person", "screened").order_by("opened_at")


def get(escalation_id: int) -> Escalation:
    if escalation := Escalation.objects.filter(pk=escalation_id).select_related("person", "screened").first():
        return escalation
    raise NotFound(f"There is no escalation {escalation_id}.")


def messages(escalation: Escalation) -> list[Screened]:
    """What led to it and what the person wrote while it was open, oldest first."""
    person, opened = escalation.person, escalation.screened.at
    before = window.ending(person.workspace, person.user, opened)[: window.MESSAGES]
    since = window.ending(person.workspace, person.user, escalation.decided_at or timezone.now()).filter(at__gt=opened)
    return [*since[: window.MESSAGES], *before][::-1]


def escalate(person: Person, screened: Screened) -> None:
    """The caller holds the person's lock."""
    at_risk = screened.category == SELF_HARM
    escalation, is_new = Escalation.objects.get_or_create(person=person, decision="", defaults={"screened": screened})
    if at_risk and not escalation.needs_person:
        escalation.screened, escalation.needs_person = screened, True
        escalation.save()
    elif not is_new:
        return
    _publish("escalation.opened", escalation)


def review(escalation_id: int, verdict: Review, *, by: str) -> Escalation:
    """A reviewer may overrule the model or the deadline, but not another reviewer."""
    screened = get(escalation_id).screened
    precedent = precedents.prepare(screened) if verdict.remember else None
    with write():
        escalation = _lock(escalation_id)
        if escalation.decider == Escalation.Decider.REVIEWER:
            raise Conflict(f"{escalation.decided_by} has already decided {escalation}.")
        _decide(escalation, verdict.decision, verdict.note, Escalation.Decider.REVIEWER, by)
        if verdict.strike:
            strikes.give(escalation.person, escalation.screened, by=by)
        if precedent:
            precedents.add(precedent, by=by)
    return escalation


def settle(escalation_id: int, decision: Escalation.Decision, note: str, decider: Escalation.Decider) -> None:
    """The model's or the deadline's decision. It does nothing if someone else came first."""
    with write():
        escalation = _lock(escalation_id)
        if not (escalation.decision or (escalation.needs_person and decider == Escalation.Decider.MODEL)):
            _decide(escalation, decision, note, decider, "zeus")


def _lock(escalation_id: int) -> Escalation:
    person = get(escalation_id).person
    standing.lock(person.workspace, person.user)
    return get(escalation_id)


def _decide(escalation: Escalation, decision: str, note: str, decider: Escalation.Decider, by: str) -> None:
    if decision != escalation.decision:
        escalation.applied_at = None
    escalation.decision, escalation.note = decision, storable(note)
    escalation.decider, escalation.decided_by, escalation.decided_at = decider, by, timezone.now()
    escalation.save()
    audit.record(by, "decided", escalation, decision=decision, decider=decider)
    _publish("escalation.decided", escalation)


def _publish(topic: str, escalation: Escalation) -> None:
    outbox.publish(
        topic,
        escalation=escalation.pk,
        workspace=escalation.person.workspace,
        user=escalation.person.user,
        reason=escalation.screened.reason,
        decision=escalation.decision or None,
        decided_by=escalation.decided_by or None,
    )
