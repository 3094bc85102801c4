"""The queue as reviewers share it: who has what open, and decisions that wait a moment for an undo."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Left
from django.utils import timezone

from coverage.grounding.rereading import stale_reason
from coverage.loop import redrafting
from coverage.models import Action
from coverage.runs import timeline
from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import Conflict, MurphError
from integrations.jobs import jobs, live
from review.models import Ticket
from review.queue import decisions
from review.replies import sendable

UNDO = timedelta(seconds=5)
# An open page renews its hold well inside this.
HOLD = timedelta(seconds=50)
SHOWN = 100
DECIDE = "review.decide_queuedreply"
Order = Ticket.Order


@dataclass(frozen=True)
class Item:
    id: int
    question: str
    channel: str
    asked_at: datetime
    stale: bool
    group: int
    assignee: str
    holder: str
    order: str

    def is_free_for(self, reviewer: str) -> bool:
        return not self.order and {self.assignee, self.holder} <= {"", reviewer}


def queue(*, assigned_to: str = "") -> list[Item]:
    """The oldest that wait, with each question beside those like it."""
    actions = decisions.waiting().filter(ticket__assignee__username=assigned_to) if assigned_to else decisions.waiting()
    rows = actions.values(
        *("pk", "created_at", "citations", "thread_revision", "run__thread__revision"),
        *("ticket__group", "ticket__assignee__username", "ticket__held_by", "ticket__held_until", "ticket__order"),
        *("run__thread__channel__name", "run__thread__channel__key"),
        question=Left("run__message__text", 160),
    )
    now = timezone.now()
    items = (
        Item(
            id=row["pk"],
            question=row["question"],
            channel=f"#{row['run__thread__channel__name'] or row['run__thread__channel__key']}",
            asked_at=row["created_at"],
            stale=row["thread_revision"] != row["run__thread__revision"] or bool(stale_reason(row["citations"])),
            group=row["ticket__group"] or row["pk"],
            assignee=row["ticket__assignee__username"] or "",
            holder=row["ticket__held_by"] if row["ticket__held_by"] and row["ticket__held_until"] > now else "",
            order=row["ticket__order"] or "",
        )
        for row in rows[:SHOWN]
    )
    return sorted(items, key=lambda item: (item.group, item.id))


def following(items: list[Item], current: int, reviewer: str) -> int | None:
    """The next item that nobody else has, going round from `current`."""
    start = next((at + 1 for at, item in enumerate(items) if item.id == current), 0)
    return next((item.id for item in chain(items[start:], items[:start]) if item.is_free_for(reviewer)), None)


def reviewers() -> QuerySet[User]:
    return ModelBackend().with_perm(DECIDE).filter(is_staff=True).order_by("username")


def ticket_for(action_id: int) -> Ticket:
    with write():
        return Ticket.objects.get_or_create(action_id=action_id, defaults={"due_at": None})[0]


def hold(action_id: int, *, by: str, take_over: bool = False) -> bool:
    """Mark an item as open on this reviewer's screen, unless it is on someone else's."""
    now = timezone.now()
    with write():
        before = ticket_for(action_id).holder
        free = Q() if take_over else Q(held_by__in=["", by]) | Q(held_until__lte=now)
        held = bool(Ticket.objects.filter(free, pk=action_id).update(held_by=by, held_until=now + HOLD))
        if held and before != by:
            live.announce()
    return held


def let_go(*, by: str, but: int) -> None:
    with write():
        Ticket.objects.filter(held_by=by).exclude(pk=but).update(held_by="")


def assign(action_id: int, assignee: User | None, *, by: str) -> None:
    with write():
        ticket = ticket_for(action_id)
        Ticket.objects.filter(pk=action_id).update(assignee=assignee)
        name = assignee.get_username() if assignee else "nobody"
        timeline.note(ticket.action.run_id, "assigned", to=name, by=by)
        audit.record(by, "assigned", ticket.action, to=name)
        live.announce()


def place(action_id: int, order: Order, *, by: str, seen_version: int, text: str = "", remember: bool = False) -> None:
    """Take a decision now, and carry it out once the time for an undo has passed."""
    with write(durable=True):
        action = decisions.lock(action_id, seen_version)
        text = sendable(text) if order == Order.APPROVE else ""
        if (holder := ticket_for(action_id).holder) not in ("", by):
            raise Conflict(f"{holder} has this draft open. Take it over first.")
        Ticket.objects.filter(pk=action_id).update(
            order=order,
            ordered_by=by,
            version=seen_version,
            text="" if text == action.text.strip() else text,
            remember=remember,
            refusal="",
            attempts=0,
            due_at=timezone.now() + (timedelta(0) if order == Order.REDRAFT else UNDO),
        )
        if order == Order.REDRAFT:
            Ticket.wake(action_id)
        live.announce()


def undoable(by: str) -> QuerySet[Ticket]:
    """Newest first."""
    pending = Ticket.objects.filter(due_at__isnull=False, ordered_by=by).exclude(order=Order.REDRAFT)
    return pending.order_by("-due_at")


def refused(by: str) -> QuerySet[Ticket]:
    """This reviewer's decisions that did not go through. They had moved on by then, so they must be told."""
    return Ticket.objects.filter(ordered_by=by, action__state=Action.State.QUEUED).exclude(refusal="")


def undo(action_id: int, *, by: str) -> None:
    with write(durable=True):
        if not undoable(by).filter(pk=action_id).update(order="", due_at=None, fence=F("fence") + 1):
            raise Conflict("It is too late to undo that. A sent reply can be amended or retracted.")
        live.announce()


def carry_out(action_id: int) -> None:
    jobs.work(Ticket.objects.all, action_id, _attempt, _refuse)


def _attempt(lease: jobs.Lease[Ticket]) -> None:
    ticket, order = lease.job, lease.job.order
    if order == Order.REDRAFT:
        redrafting.redraft(ticket.pk)
    try:
        with write(durable=True):
            # The action's lock comes first, as it does for whoever else decides.
            action = Action.objects.select_for_update(no_key=True).get(pk=ticket.pk)
            Ticket.objects.filter(pk=ticket.pk, fence=ticket.fence).update(order="")
            _decide(ticket, action)
            lease.finish(text="", remember=False)
            live.announce()
    except MurphError as error:
        _refuse(lease, str(error))


def _decide(ticket: Ticket, action: Action) -> None:
    # What changed during the undo stops a send. It is no reason to keep a draft that was turned down.
    by, version = ticket.ordered_by, ticket.version if ticket.order == Order.APPROVE else action.version
    match ticket.order:
        case Order.APPROVE:
            edit = ticket.text or None
            decisions.approve(ticket.pk, by=by, seen_version=version, text=edit, remember=ticket.remember)
        case Order.REJECT:
            decisions.reject(ticket.pk, by=by, seen_version=version)
        case Order.RETIRE:
            decisions.retire(ticket.pk, by=by, seen_version=version)


def _refuse(lease: jobs.Lease[Ticket], why: str) -> None:
    with write():
        lease.finish(order="", refusal=why)
        live.announce()
