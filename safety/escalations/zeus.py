"""Escalations: opened by Murphy, decided within six hours, and applied on the person's next message."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone

from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import Conflict, MurphError, NotFound
from integrations.jobs import outbox
from integrations.text.words import storable
from safety.escalations import case_messages
from safety.knowledge import precedents
from safety.models import Escalation, Person, Precedent, Screened
from safety.models.escalations import TIME_TO_DECIDE
from safety.patterns import oracle
from safety.people import standing, strikes, window

Decision, Decider = Escalation.Decision, Escalation.Decider

# These close a case and leave nothing for the person's next message.
FINAL = (Decision.FALSE_ALARM, Decision.REACHED_OUT)


@dataclass(frozen=True)
class Review:
    """A person's decision on a case, with what only a person may add to it."""

    decision: Escalation.Decision
    note: str = ""
    # The ids of the messages that earn a strike, and of those that become precedents.
    strike: Sequence[int] = ()
    remember: Sequence[int] = ()
    # The id of the newest message that the reviewer saw, if that is known.
    seen: int | None = None


def waiting() -> QuerySet[Escalation]:
    """The open cases: those about someone at risk first, then the oldest."""
    found = Escalation.objects.filter(decision="").select_related("person", "screened")
    return found.order_by("-needs_person", "opened_at")


def is_overdue() -> Q:
    """The condition of `Escalation.overdue`, for queries."""
    return Q(decider=Decider.DEADLINE) | Q(decision="", opened_at__lte=timezone.now() - TIME_TO_DECIDE)


def get(escalation_id: int) -> Escalation:
    if escalation := Escalation.objects.filter(pk=escalation_id).select_related("person", "screened").first():
        return escalation
    raise NotFound(f"There is no escalation {escalation_id}.")


def choices(escalation: Escalation) -> list[Escalation.Decision]:
    """The decisions that a reviewer is offered for a case."""
    if escalation.needs_person:
        return [Decision.REACHED_OUT, Decision.FALSE_ALARM]
    penalties = () if _is_at_risk(escalation) else standing.PENALTIES
    return [Decision.FALSE_ALARM, Decision.CONTINUE_MONITORING, *penalties]


def escalate(person: Person, screened: Screened) -> None:
    """Opens a case for the message, unless the person has one open. The caller holds the person's lock."""
    escalation, is_new = Escalation.objects.get_or_create(person=person, decision="", defaults={"screened": screened})
    if screened.self_harm and not escalation.needs_person:
        escalation.screened, escalation.needs_person = screened, True
        escalation.save()
        standing.forgive(person)
    elif not is_new:
        return
    _publish("escalation.opened", escalation)


def review(escalation_id: int, verdict: Review, *, by: str) -> Escalation:
    """Records a reviewer's decision. A reviewer may overrule the model or the deadline, but not another reviewer."""
    escalation = get(escalation_id)
    said = case_messages.of(escalation)
    struck, remembered = (case_messages.chosen(escalation, said, ids) for ids in (verdict.strike, verdict.remember))
    mistakes = case_messages.mistakes(escalation, said) if verdict.decision == Decision.FALSE_ALARM else []
    learnt = [
        *(precedents.prepare(each, remembered[:at]) for at, each in enumerate(remembered)),
        *(precedents.prepare(each, status=Precedent.Status.FALSE_ALARM) for each in mistakes),
    ]
    with write():
        escalation = _lock(escalation_id)
        _check(escalation, verdict)
        _decide(escalation, verdict.decision, verdict.note, Decider.REVIEWER, by)
        for screened in struck:
            strikes.give(escalation.person, screened, by=by)
        for precedent in learnt:
            precedents.add(precedent, by=by)
        for draft in oracle.pending().filter(source__in=mistakes):
            oracle.reject(draft.pk, by=by)
    return escalation


def settle(
    escalation_id: int, decision: Escalation.Decision, note: str, decider: Escalation.Decider, seen: int | None = None
) -> None:
    """Records the model's or the deadline's decision, unless the case is decided, needs a person or has moved on."""
    with write():
        escalation = _lock(escalation_id)
        if not (escalation.decision or escalation.needs_person or case_messages.has_news(escalation, seen)):
            # The model's note speaks of messages that may have been erased while it read them.
            is_erased = decider == Decider.MODEL and not escalation.screened.text
            _decide(escalation, decision, "" if is_erased else note, decider, "zeus")


def dismiss(person: Person, note: str, *, by: str) -> None:
    """Closes a person's open case, unless they are at risk. The caller holds their lock."""
    for escalation in waiting().filter(person=person, needs_person=False):
        _decide(escalation, Decision.CONTINUE_MONITORING, note, Decider.REVIEWER, by)


def _is_at_risk(escalation: Escalation) -> bool:
    return escalation.needs_person or waiting().filter(person=escalation.person, needs_person=True).exists()


def _check(escalation: Escalation, verdict: Review) -> None:
    if escalation.decider == Decider.REVIEWER:
        raise Conflict(f"{escalation.decided_by} has already decided {escalation}.")
    if case_messages.has_news(escalation, verdict.seen):
        raise Conflict("Another message of theirs was escalated while you were reading. Read it, and decide again.")
    if _is_at_risk(escalation) and (verdict.strike or verdict.decision in standing.PENALTIES):
        raise MurphError("Someone who may hurt themselves is never warned, blocked or given a strike.")
    if verdict.decision == Decision.REACHED_OUT and not escalation.needs_person:
        raise MurphError("Reaching out closes only a case about someone who may hurt themselves.")
    if verdict.decision in FINAL and (verdict.strike or verdict.remember):
        raise MurphError(f"'{verdict.decision.label}' cannot go with a strike or a precedent.")


def _lock(escalation_id: int) -> Escalation:
    standing.lock(*get(escalation_id).person.identity)
    return get(escalation_id)


def _decide(escalation: Escalation, decision: str, note: str, decider: Escalation.Decider, by: str) -> None:
    now = timezone.now()
    if decision != escalation.decision:
        escalation.applied_at, escalation.forgiven = now if decision in FINAL else None, False
    escalation.decision, escalation.note = decision, storable(note)
    escalation.decider, escalation.decided_by, escalation.decided_at = decider, by, now
    escalation.closed_at = escalation.closed_at or now
    escalation.save()
    window.settle(escalation.person, Screened.Settled.DECIDED, escalation.closed_at)
    audit.record(by, "decided", escalation, about=escalation.person.identity, decision=decision, decider=decider)
    _publish("escalation.decided", escalation)


def _publish(topic: str, escalation: Escalation) -> None:
    outbox.publish(
        topic,
        escalation=escalation.pk,
        workspace=escalation.person.workspace,
        user=escalation.person.user,
        reason=escalation.screened.reason,
        needs_person=escalation.needs_person,
        decision=escalation.decision or None,
        decided_by=escalation.decided_by or None,
    )
