"""The steps that say when Murph covers, and how freely."""

from collections.abc import Sequence
from typing import Any

from coverage.drafting.error_rate import auto_send_notice
from coverage.models import Mode, Schedule, Session
from coverage.policy import profiles
from coverage.sessions import sessions
from coverage.sessions.scheduling import schedules, zones
from coverage.sessions.scheduling.times import Window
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


def set_time_zone(typed: str, *, by: str) -> str:
    """The team's zone, for hours and times that name none."""
    zone = str(zones.named(typed))
    configuring.change({"timezone": zone}, by=by)
    return f"The team's time zone is {zone}."


def set_schedule(when: str, workspace: str | None, *, name: str = SCHEDULE, by: str) -> str:
    """`when` is weekly hours. A schedule that someone turned off stays off."""
    where = scope(workspace)
    schedule = Schedule.objects.filter(name=name).first() or Schedule(name=name)
    if schedule.workspace != where["workspace"]:
        schedule.workspace, schedule.channels = where["workspace"], []
    schedule.when = when
    schedules.save(schedule, by=by)
    if not schedule.enabled:
        return f"The schedule {name} has these hours, but it is turned off. Turn it on under Schedules."
    return f"Murph will cover {schedule.when}."


def cover(window: Window, workspace: str | None, *, by: str) -> Session:
    return sessions.start_once(Session(**scope(workspace), starts_at=window.start, ends_at=window.end), by=by)


def set_policy(name: str, *, by: str) -> str:
    profile = profiles.named(name)
    configuring.change({"policy.profile": profile.name}, by=by)
    notice = auto_send_notice() if profile.mode == Mode.AUTO_SEND_LOW_RISK else ""
    return f"Sessions that name no profile follow {profile.name}: {Mode(profile.mode).label.lower()}. {notice}".strip()
