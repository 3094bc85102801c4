"""The verbs of `/murph` with which people set their own hours. They need no account in the admin."""

from collections.abc import Callable
from datetime import timedelta

from django.utils import timezone

from coverage.chat import accounts, wording
from coverage.intake import platform_state
from coverage.models import Channel, Teammate
from coverage.teammates import choosing, hours, roster
from integrations.channels.base import Interaction
from integrations.db.database import write
from integrations.errors import MurphError
from integrations.runtime import runtime

JOIN = f"You are not a teammate yet. Give your working hours: `/murph hours {roster.EXAMPLE}`"
NONE = ("none", "nothing", "-")
LISTED = 25
NAMES_PEOPLE = "coverage.change_teammate"


def _hours(command: Interaction, typed: str) -> str:
    if not typed:
        return _describe(_theirs(command))
    if not (teammate := _find(command)):
        _require_insider(command)
        teammate = Teammate(workspace=command.workspace, actor=command.actor)
    teammate.hours = typed
    return _save(teammate)


def _subjects(command: Interaction, typed: str) -> str:
    teammate = _theirs(command)
    if not typed:
        return _describe(teammate)
    given = [] if typed.lower() in NONE else typed.replace(";", ",").split(",")
    if sensitive := [
        each for each in given if choosing.is_sensitive(each) and not choosing.is_named_for(teammate, [each])
    ]:
        user = accounts.user_for(command.workspace, command.actor)
        if not (user and user.has_perm(NAMES_PEOPLE)):
            raise MurphError(f"Only an operator can name someone for a sensitive topic: {sensitive[0].strip()}.")
        accounts.permitted(command, NAMES_PEOPLE)
    teammate.subjects = given
    return _save(teammate)


def _off(command: Interaction, typed: str) -> str:
    teammate = _theirs(command)
    if not typed:
        return _describe(teammate)
    coming = [each for each in teammate.days_off if each[-10:] >= str(timezone.now().date() - timedelta(days=1))]
    teammate.days_off = [] if typed.lower() in NONE else [*coming, typed]
    return _save(teammate)


def _leave(command: Interaction, typed: str) -> str:
    teammate = _theirs(command)
    roster.remove(teammate, by=f"chat:{command.actor}")
    return "You will get no more questions from me."


def _team(command: Interaction, typed: str) -> str:
    if not _find(command):
        _require_insider(command)
    team = Teammate.objects.filter(workspace=command.workspace, enabled=True)
    shifts = [(shift, each) for each in team if (shift := hours.next_shift(each))]
    now, lines = timezone.now(), []
    for (start, end), teammate in sorted(shifts, key=lambda each: each[0])[:LISTED]:
        when = wording.local_time(command.workspace, command.actor, end if start <= now else start)
        lines.append(f"- {wording.plain(teammate.name)} {'is at work until' if start <= now else 'starts on'} {when}")
    return "\n".join(lines) or "No teammate is at work in the next two weeks. Join with `/murph hours`."


VERBS: dict[str, Callable[[Interaction, str], str]] = {
    "hours": _hours,
    "subjects": _subjects,
    "off": _off,
    "leave": _leave,
    "team": _team,
}


def _find(command: Interaction) -> Teammate | None:
    return Teammate.objects.filter(workspace=command.workspace, actor=command.actor).first()


def _theirs(command: Interaction) -> Teammate:
    if not (teammate := _find(command)):
        raise MurphError(JOIN)
    return teammate


def _require_insider(command: Interaction) -> None:
    """Whoever can type in a channel that has no outsiders is on the team."""
    if accounts.user_for(command.workspace, command.actor):
        return
    with write():
        channel, _ = Channel.objects.get_or_create(workspace=command.workspace, key=command.channel)
    if not platform_state.place(channel, runtime.current().platform(command.workspace), afresh=True).audience.internal:
        raise MurphError("Run this in a channel that Murph is in, and that has no guests or outsiders.")


def _save(teammate: Teammate) -> str:
    return _describe(roster.save(teammate, by=f"chat:{teammate.actor}"))


def _describe(teammate: Teammate) -> str:
    subjects = (
        ", ".join(map(wording.plain, teammate.subjects)) or "any. Set yours with `/murph subjects Kafka, billing`"
    )
    lines = [f"- Your hours: {teammate.hours}", f"- Your subjects: {subjects}"]
    if teammate.days_off:
        lines.append(f"- Your days off: {', '.join(teammate.days_off)}")
    if not teammate.enabled:
        lines.append("- An operator has turned your questions off.")
    return "\n".join(lines)
