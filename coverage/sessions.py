"""Starting and stopping coverage."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils import timezone

from coverage.models import Pause, Session
from coverage.web_channel import WORKSPACE
from integrations import audit, outbox, runtime
from integrations.database import write
from integrations.errors import MurphError
from integrations.plugins.registry import registered


def start(session: Session, *, by: str, reviewers: Iterable[User] = ()) -> Session:
    session.started_by = by
    check(session)
    with write(durable=True):
        session.save()
        session.reviewers.set(reviewers)
        audit.record(by, "started", session, workspace=session.workspace, channels=session.channels)
        outbox.publish("session.started", session=session.pk)
    return session


def check(session: Session) -> None:
    platform, _, team = session.workspace.partition(":")
    if platform not in registered("register_channels") or (platform == WORKSPACE) == bool(team):
        raise MurphError(f"'{session.workspace}' is not a workspace. Write web, slack:TEAM_ID or discord:GUILD_ID.")
    if session.ends_at <= timezone.now():
        raise MurphError("The session's end is in the past.")
    try:
        session.full_clean(exclude=["started_by"])
    except ValidationError as error:
        raise MurphError(" ".join(error.messages)) from error


def stop(session: Session, *, by: str) -> None:
    with write(durable=True):
        now = timezone.now()
        if Session.objects.filter(pk=session.pk, stopped_at=None, ends_at__gt=now).update(stopped_at=now):
            audit.record(by, "stopped", session)
            outbox.publish("session.stopped", session=session.pk)
    session.refresh_from_db()


def channels_of(session: Session) -> list[str]:
    return list(session.channels or runtime.current().config.watch.get(session.workspace, []))


def covering(workspace: str, channel: str) -> list[Session]:
    """The sessions that cover a channel now, newest first."""
    active = Session.objects.active().filter(workspace=workspace).select_related("profile")
    return [session for session in active if channel in channels_of(session)]


def is_paused() -> bool:
    return Pause.objects.exists()


def pause(*, by: str) -> None:
    with write(durable=True):
        if Pause.objects.get_or_create(pk=1, defaults={"by": by})[1]:
            audit.record(by, "paused", "Murph")


def resume(*, by: str) -> None:
    with write(durable=True):
        if Pause.objects.all().delete()[0]:
            audit.record(by, "resumed", "Murph")
