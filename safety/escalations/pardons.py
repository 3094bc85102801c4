"""The way back from a strike or a ban."""

from django.utils import timezone

from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import Conflict, NotFound
from safety.escalations import zeus
from safety.models import DeviceBan, Person, Screened, Strike
from safety.people import standing, window
from safety.people.notices import STRIKES_TO_BAN
from safety.versions import required_reason


def pardon(strike_id: int, reason: str, *, by: str) -> Strike:
    """Pardons a strike, settles its message, and lifts a ban that rested on it."""
    reason = required_reason(reason)
    with write():
        if not (strike := Strike.objects.filter(pk=strike_id).first()):
            raise NotFound(f"There is no strike {strike_id}.")
        person = standing.lock(*strike.person.identity)
        standing_strike = person.strikes.filter(pk=strike_id, pardoned_at=None)
        if not standing_strike.update(pardoned_at=timezone.now(), pardoned_by=by, pardon_reason=reason):
            raise Conflict(f"{strike} is already pardoned.")
        Screened.objects.filter(pk=strike.screened_id).update(settled=Screened.Settled.PARDONED)
        audit.record(by, "pardoned", strike, about=person.identity, reason=reason)
        if person.banned_at and person.strike_count < STRIKES_TO_BAN:
            _lift(person, reason, by)
        return Strike.objects.get(pk=strike_id)


def unban(person_id: int, reason: str, *, by: str) -> Person:
    """Lifts a person's ban. Their strikes stand, so one more bans them again."""
    reason = required_reason(reason)
    with write():
        if not (person := Person.objects.select_for_update(no_key=True).filter(pk=person_id).first()):
            raise NotFound(f"There is no person {person_id}.")
        if not person.banned_at:
            raise Conflict(f"{person} is not banned.")
        _lift(person, reason, by)
        return person


def release_device(person: Person, device: str, reason: str, *, by: str) -> None:
    """Lifts every ban on a device that this person shares. Those who are banned themselves stay banned."""
    reason = required_reason(reason)
    with write():
        if not DeviceBan.objects.filter(person__workspace=person.workspace, device=device).delete()[0]:
            raise Conflict("That device is not banned.")
        blocked = Screened.objects.filter(workspace=person.workspace, device=device, banned=True, strike=None)
        blocked.filter(settled="").update(settled=Screened.Settled.UNBANNED)
        audit.record(by, "released a device of", person, about=person.identity, device=device, reason=reason)


def _lift(person: Person, reason: str, by: str) -> None:
    person.banned_at = None
    person.save()
    person.device_bans.all().delete()
    person.ban_changes.create(lifted=True, by=by, reason=reason)
    window.settle(person, Screened.Settled.UNBANNED, timezone.now())
    zeus.dismiss(person, "The person's ban was lifted.", by=by)
    standing.forgive(person)
    audit.record(by, "unbanned", person, about=person.identity, reason=reason)
