"""A corner of the web channel in which an operator can try Murph out. The loop and the policy are the real ones."""

from datetime import timedelta
from uuid import uuid4

from django.db.models import QuerySet
from django.utils import timezone

from coverage.intake import gateway
from coverage.models import Profile, Run, Session
from coverage.sessions import sessions
from coverage.sessions.web_channel import PLAYGROUND, WORKSPACE
from integrations.channels.base import MAX_MESSAGE_CHARACTERS, Address, ChatMessage
from integrations.errors import MurphError

SESSION = timedelta(hours=1)


def say(text: str, *, by: str, thread: str, profile: Profile) -> str:
    """Write in the playground, and return the thread's key. An empty `thread` starts a new one."""
    if not text.strip():
        raise MurphError("Write a question first.")
    if len(text) > MAX_MESSAGE_CHARACTERS:
        raise MurphError(f"A message may have {MAX_MESSAGE_CHARACTERS:,} characters; this has {len(text):,}.")
    _cover(profile, by)
    key = uuid4().hex
    address = Address(WORKSPACE, PLAYGROUND, thread or key)
    gateway.accept(ChatMessage(address, key, by, text.strip(), timezone.now(), mentions_murph=True))
    return address.thread


def real_runs(runs: QuerySet[Run]) -> QuerySet[Run]:
    """The runs outside the playground, whose trials say nothing of what people ask or how well Murph answers."""
    return runs.exclude(thread__channel__workspace=WORKSPACE, thread__channel__key=PLAYGROUND)


def real_sessions() -> QuerySet[Session]:
    return Session.objects.exclude(workspace=WORKSPACE, channels=[PLAYGROUND])


def current_session() -> Session | None:
    return next((each for each in sessions.covering(WORKSPACE, PLAYGROUND) if each.channels == [PLAYGROUND]), None)


def _cover(profile: Profile, by: str) -> None:
    if session := current_session():
        if session.profile == profile:
            return
        sessions.stop(session, by=by)
    ends_at = timezone.now() + SESSION
    sessions.start(Session(workspace=WORKSPACE, channels=[PLAYGROUND], profile=profile, ends_at=ends_at), by=by)
