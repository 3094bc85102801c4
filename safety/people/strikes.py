"""Strikes and bans, and the way back from both."""

from django.utils import timezone

from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import Conflict, MurphError, NotFound
from safety.classifiers.base import SELF_HARM
from safety.models import DeviceBan, Person, Screened, Strike
from safety.people import standing
from safety.people.notices import STRIKES_TO_BAN
from safety.reasons import required


def give(person: Person, screened: Screened, *, by: str) -> None:
    """The caller holds the person's lock."""
    if screened.category == SELF_HARM:
        raise MurphError("A message about self-harm never earns a strike.")
    if Strike.objects.filter(screened=screened).exists():
        raise Conflict("That message has had its strike.")
    audit.record(by, "gave", Strike.objects.create(person=person, screened=screened, by=by), person=str(person))
    if person.strike_count >= STRIKES_TO_BAN and not person.banned_at:
        person.banned_at = timezone.now()
        person.save()
        ban_devices(person)
        audit.record(by, "banned", person)


def ban_devices(person: Person) -> None:
    used = Screened.objects.filter(workspace=person.workspace, user=person.user).exclude(device="")
    bans = [DeviceBan(person=person, device=device) for device in used.values_list("device", flat=True).distinct()]
    DeviceBan.objects.bulk_create(bans, ignore_conflicts=True)


def pardon(strike_id: int, reason: str, *, by: str) -> Strike:
    """This also lifts a ban that rested on the strike."""
    reason = required(reason)
    with write():
        if not (strike := Strike.objects.filter(pk=strike_id).first()):
            raise NotFound(f"There is no strike {strike_id}.")
        person = standing.lock(strike.person.workspace, strike.person.user)
        standing_strike = person.strikes.filter(pk=strike_id, pardoned_at=None)
        if not standing_strike.update(pardoned_at=timezone.now(), pardoned_by=by, pardon_reason=reason):
            raise Conflict(f"{strike} is already pardoned.")
        audit.record(by, "pardoned", strike, reason=reason)
        if person.banned_at and person.strike_count < STRIKES_TO_BAN:
            _lift(person, reason, by)
        return Strike.objects.get(pk=strike_id)


def unban(person_id: int, reason: str, *, by: str) -> Person:
    """Their strikes stand, so one more bans them again."""
    reason = required(reason)
    with write():
        if not (person := Person.objects.select_for_update(no_key=True).filter(pk=person_id).first()):
            raise NotFound(f"There is no person {person_id}.")
        if not person.banned_at:
            raise Conflict(f"{person} is not banned.")
        _lift(person, reason, by)
        return person


def _lift(person: Person, reason: str, by: str) -> None:
    person.banned_at = None
    person.save()
    person.device_bans.all().delete()
    person.strikes.update(told=True)
    audit.record(by, "unbanned", person, reason=reason)
