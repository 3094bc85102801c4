"""Starting and stopping coverage."""

import json
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from coverage.models import Pause, Session
from coverage.models.sessions import HANDOVER_CHARACTERS, Scope
from coverage.policy.profiles import follow_plugins, with_profile_stamps
from coverage.sessions.web_channel import WORKSPACE
from integrations.audit import audit
from integrations.channels import names
from integrations.channels.names import Kind
from integrations.db.database import write
from integrations.db.prepared import prepared
from integrations.db.validating import as_murph_error
from integrations.errors import Conflict, MurphError, NotFound
from integrations.jobs import outbox
from integrations.plugins.registry import registered
from integrations.runtime import runtime
from integrations.text.words import storable

HORIZON = timedelta(days=36_525)
REPEAT = timedelta(seconds=30)
ENDS = ("starts_at", "ends_at")


def start(session: Session, *, by: str, reviewers: Iterable[User] = ()) -> Session:
    session.started_by = by
    check(session)
    with write(durable=True):
        session.save()
        session.reviewers.set(reviewers)
        audit.record(by, "started", session, workspace=session.workspace, channels=session.channels)
        outbox.publish("session.started", session=session.pk)
    return session


def start_once(session: Session, *, by: str, reviewers: Iterable[User] = ()) -> Session:
    """For a form, which a browser may send twice: the second time returns the session of the first."""
    check(session)
    with write(durable=True):
        User.objects.select_for_update(no_key=True).filter(username=by).first()
        near = {f"{end}__range": (getattr(session, end) - REPEAT, getattr(session, end) + REPEAT) for end in ENDS}
        for earlier in Session.objects.unended().filter(started_by=by, **near):
            if all(each.value_from_object(earlier) == each.value_from_object(session) for each in Scope._meta.fields):
                return earlier
        return start(session, by=by, reviewers=reviewers)


def check(session: Session) -> None:
    if session.ends_at <= timezone.now():
        raise MurphError("The session's end is in the past.")
    if max(abs(moment - timezone.now()) for moment in (session.starts_at, session.ends_at)) > HORIZON:
        raise MurphError("A session must start and end within a hundred years of now.")
    check_scope(session, unchecked=["started_by"])
    require_channels(session)


def require_channels(scope: Scope) -> None:
    if not channels_of(scope):
        raise MurphError(
            f"No channel of {names.workspace(scope.workspace)} is watched. Name one, or choose some in set-up."
        )


def check_scope(scope: Scope, unchecked: Collection[str] = ()) -> None:
    """Checks what a session or schedule covers, and puts ids in place of names."""
    scope.handover = storable(scope.handover).strip()
    _resolve_names(scope)
    if scope.answers_for_away and not scope.away_actor:
        raise MurphError("To answer mentions of the person who is away, say who they are in chat.")
    if scope.workspace != WORKSPACE and (name := next((each for each in scope.channels if each.startswith("#")), None)):
        raise MurphError(f"Murph has not listed that workspace's channels yet, so it cannot find {name}. Write its id.")
    with as_murph_error():
        scope.full_clean(exclude=unchecked)


def _resolve_names(scope: Scope) -> None:
    try:
        scope.workspace = workspace = names.resolve("", Kind.WORKSPACE, scope.workspace)
        check_workspace(workspace)
        scope.channels = list(dict.fromkeys(names.resolve(workspace, Kind.CHANNEL, each) for each in scope.channels))
        scope.away_actor, scope.urgent_contact = (
            each and names.resolve(workspace, Kind.PERSON, each) for each in (scope.away_actor, scope.urgent_contact)
        )
    except NotFound as error:
        # It is the request that is wrong, and not its address.
        raise MurphError(str(error)) from error


def check_workspace(workspace: str) -> None:
    platforms = registered("register_channels")
    platform, _, team = workspace.partition(":")
    well_formed = workspace == WORKSPACE if platform == WORKSPACE else team and team == team.strip()
    if platform not in platforms or not well_formed:
        forms = ", ".join(name if name == WORKSPACE else f"{name}:ID" for name in sorted(platforms))
        raise MurphError(f"'{workspace}' is not a workspace. Write one of: {forms}.")


def set_contacts(session: Session, *, by: str, reviewers: Iterable[User] | None = None) -> None:
    """Stores the urgent contact and the rota that are on the session. No run was decided under these."""
    check_scope(session, unchecked=["started_by"])
    with write(durable=True):
        contacts = {"urgent_contact": session.urgent_contact, "rota": session.rota}
        if not Session.objects.unended().filter(pk=session.pk).update(**contacts):
            raise Conflict("The session is over.")
        if reviewers is not None:
            session.reviewers.set(reviewers)
        audit.record(by, "changed the contacts of", session)


def set_handover(session: Session, text: str, *, by: str, public: bool | None = None) -> None:
    text = storable(text).strip()
    if len(text) > HANDOVER_CHARACTERS:
        raise MurphError(f"A handover note may have {HANDOVER_CHARACTERS:,} characters. Put more in a source.")
    fields = {"handover": text} | ({} if public is None else {"handover_public": public})
    with write(durable=True):
        if not Session.objects.unended().filter(pk=session.pk).update(**fields):
            raise Conflict("The session is over, and its note has expired with it.")
        audit.record(by, "changed the handover note", session, public=public)
    session.refresh_from_db()


def stop(session: Session, *, by: str) -> None:
    with write(durable=True):
        now = timezone.now()
        if Session.objects.filter(pk=session.pk, stopped_at=None, ends_at__gt=now).update(stopped_at=now):
            audit.record(by, "stopped", session)
            outbox.publish("session.stopped", session=session.pk)
    session.refresh_from_db()


def channels_of(scope: Scope) -> list[str]:
    return list(scope.channels or runtime.current().config.watch.get(scope.workspace, []))


def covering(workspace: str, channel: str) -> list[Session]:
    """The sessions that cover a channel now, newest first."""
    follow_plugins()
    # The databases differ in how they escape JSON, so only a key that needs no escape narrows the search.
    listed = quoted if (quoted := json.dumps(channel)) == f'"{channel}"' else ""
    active = _active(workspace, listed, timezone.now(), runtime.current().config.policy.profile)
    return [session for session in active if channel in channels_of(session)]


def covered(workspace: str, channel: str, moment: datetime) -> list[Session]:
    """The sessions that covered a channel at an earlier moment."""
    then = Session.objects.filter(workspace=workspace, starts_at__lte=moment, ends_at__gt=moment)
    return [session for session in then.exclude(stopped_at__lte=moment) if channel in channels_of(session)]


def with_handover(workspace: str, channel: str) -> list[Session]:
    return [session for session in covering(workspace, channel) if session.handover]


def is_paused() -> bool:
    return bool(_pauses())


@prepared
def _active(workspace: str, listed: str, now: datetime, configured_profile: str) -> QuerySet[Session]:
    active = Session.objects.active(now).filter(workspace=workspace).alias(as_json=Cast("channels", TextField()))
    return with_profile_stamps(active.filter(Q(as_json__contains=listed) | Q(as_json="[]")), configured_profile)


@prepared
def _pauses() -> QuerySet[Pause]:
    return Pause.objects.all()


def pause(*, by: str) -> None:
    with write(durable=True):
        if Pause.objects.get_or_create(pk=1, defaults={"by": by})[1]:
            audit.record(by, "paused", "Murph")


def resume(*, by: str) -> None:
    with write(durable=True):
        if (ended := Pause.objects.first()) and Pause.objects.all().delete()[0]:
            audit.record(by, "resumed", "Murph")
            outbox.publish("pause.ended", began=ended.at.isoformat())
