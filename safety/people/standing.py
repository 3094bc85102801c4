"""What a person's record means for their next message."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from integrations.db.prepared import prepared
from safety.measures.incoming import Incoming
from safety.models import DeviceBan, Escalation, Person, Screened
from safety.people import window
from safety.verdicts import SELF_HARM

PENALTIES = (Escalation.Decision.WARN_USER, Escalation.Decision.RETROACTIVE_BLOCK)
# For this long after someone wrote of hurting themselves, each of their messages gets the helpline again.
SUPPORT_SPAN = timedelta(hours=1)


@dataclass(frozen=True)
class Standing:
    """A person's record as it bears on one message."""

    person: Person | None = None
    banned: bool = False
    strikes: int = 0
    # A reviewer gave a strike since their last message.
    untold_strike: bool = False
    under_review: bool = False
    # Decisions on their escalations that have not been applied.
    decisions: frozenset[str] = frozenset()
    # A case of theirs ended in a warning or a block within the last day.
    warned: bool = False
    # Their open case is about self-harm.
    at_risk: bool = False
    # They last wrote of it within `SUPPORT_SPAN`.
    in_crisis: bool = False

    @property
    def only_device_banned(self) -> bool:
        return self.banned and not (self.person and self.person.banned_at)


def of(incoming: Incoming) -> Standing:
    """The standing of a message's writer. It costs one read for someone with no record."""
    return with_record(_person.first(incoming.workspace, incoming.user), incoming)


@prepared
def _person(workspace: str, user: str) -> QuerySet[Person]:
    return Person.objects.filter(workspace=workspace, user=user)


def with_record(person: Person | None, incoming: Incoming) -> Standing:
    bans = DeviceBan.objects
    on_banned_device = bool(
        incoming.device and bans.filter(device=incoming.device, person__workspace=incoming.workspace).exists()
    )
    if person is None:
        return Standing(banned=on_banned_device)
    told = list(person.strikes.filter(pardoned_at=None).values_list("told", flat=True))
    now = timezone.now()
    cases = list(person.escalations.filter(Q(applied_at=None) | Q(applied_at__gte=now - window.SPAN), forgiven=False))
    unapplied = {case.decision for case in cases if not case.applied_at}
    at_risk = any(case.needs_person and not case.decision for case in cases)
    return Standing(
        person,
        banned=on_banned_device or person.banned_at is not None,
        strikes=len(told),
        untold_strike=not all(told),
        under_review="" in unapplied,
        decisions=frozenset(unapplied - {""}),
        warned=any(case.decision in PENALTIES for case in cases),
        at_risk=at_risk,
        in_crisis=at_risk and _wrote_of_self_harm(person, since=now - SUPPORT_SPAN),
    )


def _wrote_of_self_harm(person: Person, since: datetime) -> bool:
    theirs = Screened.objects.filter(workspace=person.workspace, user=person.user)
    return theirs.filter(category=SELF_HARM, at__gt=since).exists()


def lock(workspace: str, user: str) -> Person:
    """Locks a person's record, and makes it if need be. Call this in a transaction, before changing the record."""
    return Person.objects.select_for_update(no_key=True).get_or_create(workspace=workspace, user=user)[0]


def forgive(person: Person) -> None:
    """Drops the decisions and strike notices that wait for the person's next message. The caller holds their lock."""
    decided = person.escalations.exclude(decision="")
    decided.filter(Q(applied_at=None) | Q(decision__in=PENALTIES)).update(forgiven=True)
    person.strikes.update(told=True)
