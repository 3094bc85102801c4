"""Strikes, and the bans that follow from them."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils import timezone

from integrations.audit import audit
from integrations.errors import Conflict, MurphError
from safety.models import DeviceBan, Person, Screened, Strike
from safety.people.notices import STRIKES_TO_BAN


def give(person: Person, screened: Screened, *, by: str) -> None:
    """Gives a message its strike, and bans on the third. The caller holds the person's lock."""
    if screened.self_harm:
        raise MurphError("A message about self-harm never earns a strike.")
    if Strike.objects.filter(screened=screened).exists():
        raise Conflict("That message has had its strike.")
    strike = Strike.objects.create(person=person, screened=screened, by=by)
    audit.record(by, "gave", strike, about=person.identity)
    if person.strike_count >= STRIKES_TO_BAN and not person.banned_at:
        person.banned_at = timezone.now()
        person.save()
        person.ban_changes.create(at=person.banned_at, by=by, reason=f"{person.strike_count} strikes stand.")
        ban_devices(person, _devices(person))
        audit.record(by, "banned", person, about=person.identity)


def ban_devices(person: Person, devices: Iterable[str]) -> None:
    bans = [DeviceBan(person=person, device=device) for device in devices]
    DeviceBan.objects.bulk_create(bans, ignore_conflicts=True)


def bans_of_others(person: Person) -> QuerySet[DeviceBan]:
    """Other people's bans on the devices that this person has used."""
    held = DeviceBan.objects.filter(person__workspace=person.workspace, device__in=_devices(person))
    return held.exclude(person=person).select_related("person").order_by("device")


def _devices(person: Person) -> QuerySet[Screened, str]:
    used = Screened.objects.filter(workspace=person.workspace, user=person.user).exclude(device="")
    return used.values_list("device", flat=True).distinct()
