"""The steps that say when Murph covers, and how freely."""

from collections.abc import Sequence
from typing import Any

from coverage.drafting.error_rate import auto_send_notice
from coverage.models import Mode, Schedule, Session
from coverage.policy import profiles
from coverage.sessions import sessions
from coverage.sessions.scheduling import schedules
from coverage.sessions.scheduling.times import parse_span, show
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
    if not (channels or watched.get(workspace)):
        raise MurphError(f"No channel of {workspace} is watched. Choose some in set-up, or name one.")
    keys = [names.resolve(workspace, names.Kind.CHANNEL, each) for each in channels]
    return {"workspace": workspace, "channels": keys, "profile": profiles.named(profile) if profile else None}


def set_schedule(when: str, now: str, workspace: str | None, *, name: str = SCHEDULE, by: str) -> str:
    """`when` is weekly hours, and `now` a span such as "for 8h". Either may be empty."""
    if not (when or now):
        raise MurphError("Give weekly hours, or a span to cover now.")
    where, said = scope(workspace), []
    window = parse_span(now) if now else None
    if when:
        schedule = Schedule.objects.filter(name=name).first() or Schedule(name=name)
        if schedule.workspace != where["workspace"]:
            schedule.workspace, schedule.channels = where["workspace"], []
        schedule.when, schedule.enabled = when, True
        said.append(f"Murph will cover {schedules.save(schedule, by=by).when}.")
    if window:
        sessions.start(Session(**where, starts_at=window.start, ends_at=window.end), by=by)
        said.append(f"Murph covers from {show(window.start)} to {show(window.end)}.")
    return " ".join(said)


def set_policy(name: str, *, by: str) -> str:
    profile = profiles.named(name)
    configuring.change({"policy.profile": profile.name}, by=by)
    notice = auto_send_notice() if profile.mode == Mode.AUTO_SEND_LOW_RISK else ""
    return f"Sessions that name no profile follow {profile.name}: {Mode(profile.mode).label.lower()}. {notice}".strip()
