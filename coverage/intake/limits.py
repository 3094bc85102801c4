"""Keeps one noisy person, thread or channel from starving the rest."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from coverage.models import Run, Thread
from integrations.channels.base import ChatMessage
from integrations.db.prepared import prepared
from integrations.host.config import LimitsConfig

WINDOW = timedelta(minutes=10)
# Past this many unfinished runs in a channel, each further one starts a little later.
CHANNEL_SHARE = 16
PACE = timedelta(seconds=0.5)


@dataclass(frozen=True)
class Admission:
    refusal: str = ""
    delay: timedelta = timedelta()


def admit(incoming: ChatMessage, channel_id: int, thread_id: int, limits: LimitsConfig) -> Admission:
    # A message can be decided on days later: after an outage, a pause or an edit.
    around = incoming.sent_at - WINDOW, incoming.sent_at + WINDOW
    if len(_by_person(incoming.address.workspace, incoming.actor, *around)) >= limits.runs_per_person:
        return Admission(f"One person may start {limits.runs_per_person} runs in 10 minutes.")
    if len(_in_thread(thread_id, *around)) >= limits.runs_per_thread:
        return Admission(f"One thread may have {limits.runs_per_thread} runs in 10 minutes.")
    waiting = len(_unfinished(channel_id))
    if waiting >= limits.waiting_per_channel:
        return Admission(f"{waiting} questions already wait in this channel.")
    return Admission(delay=PACE * max(waiting + 1 - CHANNEL_SHARE, 0))


def _ids(**lookups: Any) -> QuerySet[Run, tuple[int]]:
    return Run.objects.filter(**lookups).order_by().values_list("pk")


def _asked_between(since: datetime, until: datetime) -> dict[str, datetime]:
    return {"message__sent_at__gte": since, "message__sent_at__lte": until}


@prepared
def _by_person(workspace: str, actor: str, since: datetime, until: datetime) -> QuerySet[Run, tuple[int]]:
    return _ids(message__actor=actor, message__channel__workspace=workspace, **_asked_between(since, until))


@prepared
def _in_thread(thread_id: int, since: datetime, until: datetime) -> QuerySet[Run, tuple[int]]:
    return _ids(thread=thread_id, **_asked_between(since, until))


@prepared
def _unfinished(channel_id: int) -> QuerySet[Run, tuple[int]]:
    # With a join, SQLite would walk the channel's whole history instead of the few unfinished runs.
    here = Exists(Thread.objects.filter(pk=OuterRef("thread"), channel=channel_id))
    return _ids(outcome="").filter(here)
