"""Step 8: the decision and all that follows from it commit together, once for each message."""

from collections.abc import Callable
from dataclasses import replace

from django.db import IntegrityError
from django.db.models import QuerySet
from django.utils import timezone

from integrations.db.database import write
from integrations.db.prepared import insert
from safety.escalations import zeus
from safety.measures.incoming import Incoming
from safety.models import Screened
from safety.patterns import oracle
from safety.people import notices, standing, strikes
from safety.screening import novel
from safety.screening.judgement import Judgement

MURPHY = "murphy"

# Runs first in the transaction, and raises if the message must no longer be recorded.
Guard = Callable[[], None]


def find(incoming: Incoming) -> Screened | None:
    return _same_message(incoming).first() if incoming.key else None


def record(judgement: Judgement, *, replacing: Screened | None = None, guard: Guard = lambda: None) -> Screened:
    """Logs a judgement and acts on it. `replacing` is the provisional decision of an earlier try."""
    drafted = novel.draft(judgement)
    try:
        with write():
            guard()
            if replacing:
                _same_message(judgement.incoming).filter(provisional=True).delete()
            on_record = judgement.standing.person or judgement.standing.banned
            if on_record or judgement.earns_strike or judgement.escalates:
                entry = _with_consequences(judgement)
            else:
                entry = _save(judgement.entry(), judgement)
            if drafted:
                oracle.propose_novel(drafted, entry, by=MURPHY)
            return entry
    except IntegrityError as error:
        return _first_copy(judgement, error)


def record_only(judgement: Judgement, why: Screened.Settled, *, guard: Guard) -> Screened:
    """Logs a judgement that must not count against the person, such as one of a dry run."""
    # Nothing is applied here, so a decision that waits would otherwise strike again at each such message.
    entry = judgement.after(replace(judgement.standing, decisions=frozenset(), untold_strike=False)).entry()
    entry.provisional, entry.settled = False, why
    try:
        with write():
            guard()
            _save(entry, judgement)
            if entry.self_harm:  # Someone may be at risk all the same.
                zeus.escalate(standing.lock(entry.workspace, entry.user), entry)
            return entry
    except IntegrityError as error:
        return _first_copy(judgement, error)


def _with_consequences(judgement: Judgement) -> Screened:
    incoming = judgement.incoming
    person = standing.lock(incoming.workspace, incoming.user)
    # Another message of theirs may have been recorded while this one was judged.
    judgement = judgement.after(standing.with_record(person, incoming))
    entry = judgement.entry()
    if judgement.earns_strike:
        entry.strikes += 1
        entry.banned, entry.notice = entry.strikes >= notices.STRIKES_TO_BAN, notices.strike(entry.strikes)
    _save(entry, judgement)
    if judgement.earns_strike:
        strikes.give(person, entry, by=MURPHY)
    elif person.banned_at and incoming.device and not judgement.seen.at_risk:
        strikes.ban_devices(person, [incoming.device])
    if judgement.earns_strike or judgement.standing.untold_strike:
        person.strikes.update(told=True)
    # A banned person is shown only their ban, and someone at risk only support.
    if judgement.standing.decisions and not (judgement.standing.banned or judgement.seen.at_risk):
        person.escalations.filter(applied_at=None, forgiven=False).exclude(decision="").update(
            applied_at=timezone.now()
        )
    if judgement.escalates:
        zeus.escalate(person, entry)
    return entry


def _save(entry: Screened, judgement: Judgement) -> Screened:
    insert(entry)
    if judgement.shadowed:
        entry.shadowed.add(*judgement.shadowed)
    return entry


def _first_copy(judgement: Judgement, clash: IntegrityError) -> Screened:
    if first := find(judgement.incoming):
        return first
    raise clash


def _same_message(incoming: Incoming) -> QuerySet[Screened]:
    # The last condition is that of the index.
    return Screened.objects.filter(workspace=incoming.workspace, user=incoming.user, key=incoming.key).exclude(key="")
