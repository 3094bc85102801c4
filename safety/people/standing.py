"""What a person's record means for their next message."""

from dataclasses import dataclass

from django.db.models import QuerySet

from integrations.db.prepared import prepared
from safety.measures.incoming import Incoming
from safety.models import DeviceBan, Escalation, Person


@dataclass(frozen=True)
class Standing:
    person: Person | None = None
    banned: bool = False
    strikes: int = 0
    # A reviewer gave a strike since their last message.
    untold_strike: bool = False
    under_review: bool = False
    # Zeus's decisions that have not been applied.
    decisions: frozenset[str] = frozenset()


def of(incoming: Incoming) -> Standing:
    """One read, for someone with no record."""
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
    unapplied = set(Escalation.objects.filter(person=person, applied_at=None).values_list("decision", flat=True))
    return Standing(
        person,
        banned=on_banned_device or person.banned_at is not None,
        strikes=len(told),
        untold_strike=not all(told),
        under_review="" in unapplied,
        decisions=frozenset(unapplied - {""}),
    )


def lock(workspace: str, user: str) -> Person:
    """Call this in a transaction, before changing anything on the person's record."""
    return Person.objects.select_for_update(no_key=True).get_or_create(workspace=workspace, user=user)[0]
