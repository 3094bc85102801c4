"""A question goes from one teammate at work to the next, until someone takes it or answers."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone

from coverage.chat import notes
from coverage.delivery.suggestions import HOLDING
from coverage.intake import addressing, missed
from coverage.models import Action, Gate, Handoff, Offer, Outcome, Run, Teammate, Thread, WayIn
from coverage.runs import timeline
from coverage.runs.run_policy import is_dry_run
from coverage.sessions import sessions
from coverage.sessions.web_channel import is_playground
from coverage.teammates import choosing, offers
from coverage.teammates.choosing import Choice
from integrations.channels.base import Answer, Interaction, Link
from integrations.db.database import write
from integrations.errors import Conflict, NotFound, ServiceError
from integrations.jobs import jobs, live
from integrations.runtime import runtime

logger = logging.getLogger(__name__)

State = Handoff.State
RETRY_SECONDS = 60


def open_ones() -> QuerySet[Handoff]:
    return _with_question().filter(closed_at=None)


def wants_a_person(run: Run) -> bool:
    """Whether a run that ended with no reply leaves someone waiting."""
    return (
        run.gate not in (*notes.SETTLED, Gate.UNSURE_POST)
        and run.way_in != WayIn.OVERHEARD
        and not is_playground(run.thread.channel)
        and not is_dry_run(run)
        and _is_open(run)
    )


def start(run: Run) -> Handoff | None:
    """Hands over a run that ended with no reply, or joins its asker's open handoff in the thread. Safe to repeat."""
    team = Teammate.objects.filter(workspace=run.thread.channel.workspace, enabled=True)
    if not (team.exists() and wants_a_person(run)):
        return None
    handoff = Handoff(run=run, topics=choosing.sensitive_topics(run, choosing.case_of(run)), due_at=None)
    choice, links, checked = None, list[Link](), False
    if not (_joinable(handoff) or sessions.is_paused()):
        with suppress(ServiceError):  # The asker's note does not wait for this. The timer tries again.
            choice, links = _choose(handoff)
            checked = True
    with write(durable=True):
        Thread.objects.select_for_update(no_key=True).get(pk=run.thread_id)
        if earlier := _joinable(handoff):
            earlier.runs.add(run)
            return earlier
        handoff.save()
        handoff.runs.add(run)
        if checked:
            _go_to(jobs.Lease(handoff), choice, links)
        else:
            jobs.Lease(handoff).postpone(0)
    return handoff


def move(handoff_id: int) -> None:
    jobs.work(_with_question, handoff_id, _attempt, _try_later)


def take(run_id: int, actor: str, *, workspace: str) -> Handoff:
    """Anyone who was asked may take it, also after it has moved on."""
    handoff, offer = _offered(run_id, actor, workspace)
    note = notes.on_handoff(handoff.run, notes.Helper.named(offer.teammate, handoff, taken=True), f"taken:{offer.pk}")
    with write(durable=True):
        handoff = _lock(handoff)
        if handoff.state == State.TAKEN and handoff.teammate != offer.teammate:
            raise Conflict("Someone else has already taken this question.")
        if handoff.state != State.TAKEN:
            Offer.objects.filter(pk=offer.pk).update(declined=False)
            _change(handoff, state=State.TAKEN, teammate=offer.teammate, next_start=None, due_at=_expiry(handoff))
            timeline.note(handoff.run_id, "taken", teammate=offer.teammate_id)
            notes.post(note)
    return handoff


def decline(run_id: int, actor: str, *, workspace: str) -> Handoff:
    handoff, offer = _offered(run_id, actor, workspace)
    with write(durable=True):
        handoff = _lock(handoff)
        if Offer.objects.filter(pk=offer.pk, declined=False).update(declined=True):
            timeline.note(handoff.run_id, "declined", teammate=offer.teammate_id)
        if handoff.teammate == offer.teammate:
            _release(handoff)
        else:
            offers.update(handoff)
    return handoff


def on_click(click: Interaction) -> Answer:
    if click.action == offers.TAKE:
        take(int(click.value), click.actor, workspace=click.workspace)
        return Answer("It is yours. Please answer in the question's thread.")
    decline(int(click.value), click.actor, workspace=click.workspace)
    return Answer("Thanks for saying so. I won't ask you about it again.")


def settle(thread_id: int) -> None:
    """Close the thread's handoffs that nobody waits on any more."""
    for handoff in open_ones().filter(run__thread=thread_id):
        if _is_settled(handoff):
            _close(handoff)


def close(run_ids: Iterable[int]) -> None:
    for handoff in open_ones().filter(runs__in=run_ids).distinct():
        _close(handoff)


def reconsider(workspace: str = "") -> None:
    """After a change to teammates or calendars, what waits may have someone new to go to."""
    waiting = Handoff.objects.filter(closed_at=None, state=State.WAITING)
    with write():
        here = waiting.filter(run__thread__channel__workspace=workspace) if workspace else waiting
        here.update(due_at=timezone.now(), fence=F("fence") + 1, attempts=0)


def release_all(teammate: Teammate) -> None:
    """Pass on a teammate's questions. Call this in the transaction that removes them."""
    for handoff in open_ones().filter(teammate=teammate):
        _release(_lock(handoff))
    reconsider(teammate.workspace)


def skip_unreachable(post_id: int) -> None:
    """Move on from a teammate whose offer failed, since their direct messages or their account is closed."""
    for offer in Offer.objects.filter(post=post_id).select_related("handoff"):
        with suppress(Conflict), write():
            if (handoff := _lock(offer.handoff)).state == State.OFFERED and handoff.teammate_id == offer.teammate_id:
                _release(handoff)


def _with_question() -> QuerySet[Handoff]:
    return Handoff.objects.select_related("run__message", "run__thread__channel", "run__session")


def _expiry(handoff: Handoff) -> datetime:
    return handoff.created_at + choosing.LIFETIME


def _is_open(run: Run) -> bool:
    if run.message.deleted or addressing.teammates_after(run.message).exists():
        return False
    match Action.objects.filter(run=run).values_list("state", flat=True).first():
        case Action.State.SENT:
            return False
        case Action.State.RETIRED:
            # A reviewer's retiring says that it is no longer needed. Delivery's says only that Murph may not answer.
            return run.outcome == Outcome.ABSTAINED
        case Action.State.REJECTED:
            return run.gate not in notes.ASKED_FOR_A_PERSON
    return True


def _is_settled(handoff: Handoff) -> bool:
    return not any(map(_is_open, handoff.runs.select_related("message")))


def _joinable(handoff: Handoff) -> Handoff | None:
    theirs = open_ones().filter(run__thread=handoff.run.thread_id, run__message__actor=handoff.run.message.actor)
    # A sensitive one that has gone to nobody must not hold up an ordinary question.
    fits = (each for each in theirs if each.topics == handoff.topics or (each.teammate_id and not handoff.topics))
    return next(fits, None)


def _attempt(lease: jobs.Lease[Handoff]) -> None:
    handoff, thread = lease.job, lease.job.run.thread
    if sessions.is_paused():
        return lease.postpone(RETRY_SECONDS, attempts=0)
    with suppress(ServiceError):  # An answer's event may have been missed. If this fails, asking does no harm.
        missed.reread(thread, runtime.current().platform(thread.channel.workspace))
    if _is_settled(handoff) or timezone.now() >= _expiry(handoff):
        return _close(handoff)
    choice, links = _choose(handoff)
    note = _note_for_the_asker(handoff, choice)
    with write(durable=True):
        _go_to(lease, choice, links)
        notes.post(note)
    return None


def _try_later(lease: jobs.Lease[Handoff], error: str) -> None:
    logger.warning("%s could not move on: %s", lease.job, error)
    if timezone.now() >= _expiry(lease.job):
        return _close(lease.job)
    return lease.postpone(5 * RETRY_SECONDS, attempts=0)


def _choose(handoff: Handoff) -> tuple[Choice | None, list[Link]]:
    choice = choosing.choose(handoff)
    return choice, offers.links_for(handoff.run, choice.teammate) if choice and choice.at_work else []


def _note_for_the_asker(handoff: Handoff, choice: Choice | None) -> notes.Note | None:
    """An asker hears of a wait, and not of each step from one teammate to the next."""
    if choice and choice.at_work and handoff.state == State.WAITING and _was_handed_back(handoff):
        return notes.on_handoff(
            handoff.run, notes.Helper.named(choice.teammate, handoff), f"asked:{choice.teammate.pk}"
        )
    if choice and not choice.at_work and choice.shift.start != handoff.next_start:
        return notes.on_handoff(handoff.run, notes.Helper(starts_at=choice.shift.start), f"{choice.shift.start:%FT%R}")
    if not choice and (handoff.next_start or handoff.offers.exists()):
        return notes.on_handoff(handoff.run, None, "nobody")
    return None


def _was_handed_back(handoff: Handoff) -> bool:
    """Whether Murph's last note to the asker still says that someone has taken the question."""
    told = handoff.run.notes.filter(once__startswith=HOLDING).order_by("pk").values_list("once", flat=True)
    return ":taken:" in (told.last() or "")


def _go_to(lease: jobs.Lease[Handoff], choice: Choice | None, links: list[Link]) -> None:
    """Call this inside a transaction. The lease's fence refuses it if someone took the question meanwhile."""
    handoff, now = lease.job, timezone.now()
    if choice and choice.at_work:
        until = min(now + timedelta(minutes=runtime.current().config.handoff.minutes), choice.shift.end)
        fields = {"state": State.OFFERED, "teammate": choice.teammate, "next_start": None}
    else:
        until = choice.shift.start if choice else _expiry(handoff)
        fields = {"state": State.WAITING, "teammate": None, "next_start": choice and choice.shift.start}
    lease.update(due_at=until, fence=handoff.fence + 1, attempts=0, **fields)
    if choice and choice.at_work:
        offers.make(handoff, choice.teammate, links, until)
        timeline.note(handoff.run_id, "handed_over", teammate=choice.teammate.pk)
    live.announce()


def _offered(run_id: int, actor: str, workspace: str) -> tuple[Handoff, Offer]:
    theirs = Offer.objects.filter(handoff__runs=run_id, teammate__workspace=workspace, teammate__actor=actor)
    if not (offer := theirs.select_related("teammate").last()):
        raise NotFound("That question was not handed to you.")
    if not (handoff := open_ones().filter(pk=offer.handoff_id).first()):
        raise Conflict("That question no longer needs anyone.")
    return handoff, offer


def _lock(handoff: Handoff) -> Handoff:
    if not (locked := Handoff.objects.select_for_update(no_key=True).filter(pk=handoff.pk, closed_at=None).first()):
        raise Conflict("That question no longer needs anyone.")
    return locked


def _change(handoff: Handoff, **fields: Any) -> None:
    """The caller holds its lock. The new fence stops a timer that read it before."""
    jobs.Lease(handoff).update(fence=handoff.fence + 1, attempts=0, **fields)
    offers.update(handoff)
    live.announce()


def _release(handoff: Handoff) -> None:
    _change(handoff, state=State.WAITING, teammate=None, due_at=timezone.now())
    Handoff.wake(handoff.pk)


def _close(handoff: Handoff) -> None:
    """A teammate who answers without pressing the button has taken it too."""
    writers = addressing.teammates_after(handoff.run.message).values("actor")
    answered = Teammate.objects.filter(workspace=handoff.run.thread.channel.workspace, actor__in=writers).first()
    with suppress(Conflict), write(durable=True):
        locked = _lock(handoff)
        taker = (locked.teammate if locked.state == State.TAKEN else None) or answered
        state = State.TAKEN if taker else State.WAITING
        _change(locked, state=state, teammate=taker, next_start=None, due_at=None, closed_at=timezone.now())
