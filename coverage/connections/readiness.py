"""What keeps Murph from answering in a channel that it should cover, from what was last recorded."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from coverage.connections import catch_up, health
from coverage.intake import platform_state
from coverage.models import CatchUp, Channel, Connection, Session
from coverage.sessions import sessions
from integrations.channels import names
from integrations.channels.base import Marked, Replayable
from integrations.channels.checkup import PLATFORMS
from integrations.runtime import runtime
from integrations.sources.base import Place


class Obstacle(NamedTuple):
    text: str
    # Murph is finding out, and it may well be nothing.
    pending: bool = False


def obstacles(active: list[Session]) -> Iterator[Obstacle | None]:
    """For each channel of each session: what stands in the way, or None."""
    workspaces = {session.workspace for session in active}
    unheard = {workspace: _unheard(workspace) for workspace in workspaces}
    rows = Channel.objects.filter(workspace__in=workspaces).select_related("catch_up")
    known = {(row.workspace, row.key): row for row in rows}
    for session in active:
        if not (keys := sessions.channels_of(session)):
            yield Obstacle(f"{session} covers no channel. Choose some in set-up.")
        for key in keys:
            channel = known.get((session.workspace, key)) or Channel(workspace=session.workspace, key=key)
            found = unheard[session.workspace] or _unread(channel, session.starts_at)
            if not (found or session.handover) and (problem := without_sources(_place(channel))):
                found = Obstacle(problem)
            yield found


def without_sources(place: Place) -> str:
    """Why nothing may be read for a channel, or an empty string."""
    now = runtime.current()
    sources = [each.options for name, each in now.sources.items() if name in now.config.sources]
    if any(source.allow(place) for source in sources):
        return ""
    if not sources:
        return "There is no source to answer from. Add one in set-up."
    channel = names.channel(place.workspace, place.channel)
    if place.audience.internal or any(source.public for source in sources):
        return f"No source may be read in {channel}. Add it to the `channels` of one."
    fix = ", or list the channel under discord.internal" if place.workspace.startswith("discord:") else ""
    return f"No source may be read in {channel}, which outsiders can read. Mark one as public{fix}."


def _unheard(workspace: str) -> Obstacle | None:
    platform = workspace.partition(":")[0]
    title = platform.capitalize()
    if platform not in runtime.current().platforms:
        return Obstacle(f"{title} has no token. Add it in set-up.")
    if not (expected := [name for name in health.configured() if name.partition("/")[0] == platform]):
        return None
    serving = health.serving(workspace)
    rows = [serving] if serving else list(Connection.objects.filter(name__in=expected))
    if failing := next((row for row in rows if row.error), None):
        return Obstacle(f"Murph cannot hear {title}. {failing.error}")
    if any(not row.listening for row in rows):
        return Obstacle(f"Murph is not connected to {title}. Is `murph ingress` running?")
    if not rows:
        # A plugin need not send heartbeats.
        return Obstacle(f"Murph has not connected to {title} yet.", pending=True) if platform in PLATFORMS else None
    if serving:
        return None
    served = ", ".join(names.workspace(key) for row in rows for key in row.workspaces) or "none"
    return Obstacle(f"Murph is not in the workspace {names.workspace(workspace)}. It is in: {served}.")


def _unread(channel: Channel, since: datetime) -> Obstacle | None:
    """Only a read of its history shows that Murph is in a channel, so this asks for one where there was none."""
    if not isinstance(runtime.current().platform(channel.workspace), Replayable):
        return None
    last: CatchUp | None = getattr(channel, "catch_up", None)
    if last and not last.error and last.read_until and last.read_until >= since:
        return None
    catch_up.check(channel, last)
    if last and last.error:
        return Obstacle(f"Murph cannot read {channel}. {last.error}")
    return Obstacle("Murph is checking that it can read its channels.", pending=True)


def _place(channel: Channel) -> Place:
    platform, place = runtime.current().platform(channel.workspace), platform_state.known_place(channel)
    return replace(place, audience=platform.audience(channel.key)) if isinstance(platform, Marked) else place
