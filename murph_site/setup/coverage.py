"""The steps that say when Murph covers, and how freely."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from coverage.drafting.error_rate import auto_send_notice
from coverage.models import Mode, Schedule, Session
from coverage.policy import profiles
from coverage.sessions import sessions
from coverage.sessions.scheduling import schedules, times, zones
from coverage.sessions.scheduling.weekly import parse_week
from integrations.channels import names
from integrations.errors import MurphError
from integrations.runtime import configuring, runtime

SCHEDULE = "default"


def scope(workspace: str | None, channels: Sequence[str] = (), profile: str | None = None) -> dict[str, Any]:
    """The fields that a session and a schedule share. Where one workspace is watched, it need not be named."""
    watched = runtime.current().config.watch
    if not workspace and len(watched) != 1:
        advice = f"Name one of: {', '.join(watched)}." if watched else "Choose channels in set-up, or name one."
        raise MurphError(f"Which workspace should Murph cover? {advice}")
    workspace = names.resolve("", names.Kind.WORKSPACE, workspace) if workspace else next(iter(watched))
    return {"workspace": workspace, "channels": [*channels], "profile": profiles.named(profile) if profile else None}


def set_schedule(
    when: str,
    now: str,
    workspace: str | None,
    *,
    zone: str = "",
    name: str = SCHEDULE,
    show: Callable[[datetime], str] = times.show,
    by: str,
) -> str:
    """`when` is weekly hours, `now` a span such as "for 8h", and `zone` the team's time zone. Any may be empty."""
    if not (when or now or zone):
        raise MurphError("Give weekly hours, or a span to cover now.")
    # All of it is read before any of it is saved.
    zone = zone and str(zones.named(zone))
    week, window = when and parse_week(when, zone), now and times.parse_span(now, zone)
    where, said = scope(workspace) if when or now else {}, []
    if zone:
        configuring.change({"timezone": zone}, by=by)
        said.append(f"The team's time zone is {zone}.")
    if week:
        said.append(_set_hours(name, str(week), where["workspace"], by))
    if window:
        sessions.start_once(Session(**where, starts_at=window.start, ends_at=window.end), by=by)
        said.append(f"Murph covers from {show(window.start)} to {show(window.end)}.")
    return " ".join(said)


def _set_hours(name: str, when: str, workspace: str, by: str) -> str:
    """A schedule that someone turned off stays off."""
    schedule = Schedule.objects.filter(name=name).first() or Schedule(name=name)
    if schedule.workspace != workspace:
        schedule.workspace, schedule.channels = workspace, []
    schedule.when = when
    if not schedules.save(schedule, by=by).enabled:
        return f"The schedule '{name}' has these hours, but it is turned off. Turn it on under Schedules."
    return f"Murph will cover {schedule.when}."


def set_policy(name: str, *, by: str) -> str:
    profile = profiles.named(name)
    configuring.change({"policy.profile": profile.name}, by=by)
    notice = auto_send_notice() if profile.mode == Mode.AUTO_SEND_LOW_RISK else ""
    return f"Sessions that name no profile follow {profile.name}: {Mode(profile.mode).label.lower()}. {notice}".strip()
