"""The queue as reviewers share it: who has what open, and decisions that wait a moment for an undo."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain

from django.contrib.auth.models import User
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Left
from django.utils import timezone

from coverage.grounding.rereading import stale_reason
from coverage.loop import redrafting
from coverage.models import Action
from coverage.runs import timeline
from coverage.sessions import reviewers
from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import Conflict, MurphError
from integrations.jobs import jobs, live
from integrations.text.secrets import mask
from review.learning.superseding import NO_CHOICE, Choice
from review.models import Decision, DeskItem
from review.models.desk import UNDO
from review.queue import decisions
from review.queue.freshness import QUESTION
from review.replies import MAX_REPLY_CHARACTERS, sendable, tidied

# An open page renews its hold well inside this.
HOLD = timedelta(seconds=50)
SHOWN = 100
Order = DeskItem.Order


@dataclass(frozen=True)
class Row:
    """A draft as the desk's list shows it."""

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


def queue(*, assigned_to: str = "") -> list[Row]:
    """The oldest drafts that wait, with each question beside those like it."""
    actions = (
        decisions.waiting().filter(desk_item__assignee__username=assigned_to) if assigned_to else decisions.waiting()
    )
    rows = actions.values(
        *("pk", "created_at", "citations", "thread_revision", "run__thread__revision"),
        *(
            "desk_item__group",
            "desk_item__assignee__username",
            "desk_item__held_by",
            "desk_item__held_until",
            "desk_item__order",
        ),
        *("run__thread__channel__name", "run__thread__channel__key"),
        question=Left(QUESTION, 160),
    )
    now, able = timezone.now(), set(reviewers.eligible().values_list("username", flat=True))
    items = (
        Row(
            id=row["pk"],
            question=row["question"],
            channel=f"#{row['run__thread__channel__name'] or row['run__thread__channel__key']}",
            asked_at=row["created_at"],
            stale=row["thread_revision"] != row["run__thread__revision"] or bool(stale_reason(row["citations"])),
            group=row["desk_item__group"] or row["pk"],
            # Someone who can no longer review must not keep the others off a draft.
            assignee=name if (name := row["desk_item__assignee__username"]) in able else "",
            holder=row["desk_item__held_by"]
            if row["desk_item__held_by"] and row["desk_item__held_until"] > now
            else "",
            order=row["desk_item__order"] or "",
        )
        for row in rows[:SHOWN]
    )
    return sorted(items, key=lambda item: (item.group, item.id))


def following(items: list[Row], current: int, reviewer: str) -> int | None:
    """The next draft that nobody else has, going round from `current`."""
    start = next((at + 1 for at, item in enumerate(items) if item.id == current), 0)
    return next((item.id for item in chain(items[start:], items[:start]) if item.is_free_for(reviewer)), None)


def item_for(action_id: int) -> DeskItem:
    with write():
        return DeskItem.objects.get_or_create(action_id=action_id, defaults={"due_at": None})[0]


def hold(action_id: int, *, by: str) -> None:
    """Mark a draft as open on this reviewer's screen, unless it is on someone else's."""
    now = timezone.now()
    with write():
        before = item_for(action_id).holder
        free = Q(held_by__in=["", by]) | Q(held_until__lte=now)
        held = bool(DeskItem.objects.filter(free, pk=action_id).update(held_by=by, held_until=now + HOLD))
        if held and before != by:
            live.announce()


def take_over(action_id: int, *, by: str) -> None:
    """End another reviewer's hold on a draft. Their page then says who has it."""
    with write():
        if DeskItem.objects.filter(pk=action_id).update(held_by=by, held_until=timezone.now() + HOLD):
            live.announce()


def let_go(*, by: str, but: int) -> None:
    with write():
        DeskItem.objects.filter(held_by=by).exclude(pk=but).update(held_by="")


def assign(action_id: int, assignee: User | None, *, by: str) -> None:
    with write():
        item = item_for(action_id)
        DeskItem.objects.filter(pk=action_id).update(assignee=assignee)
        name = assignee.get_username() if assignee else "nobody"
        timeline.note(item.action.run_id, "assigned", to=name, by=by)
        audit.record(by, "assigned", item.action, to=name)
        live.announce()


def place(
    action_id: int,
    order: Order,
    *,
    by: str,
    seen_version: int,
    text: str = "",
    remember: bool = False,
    replaces: Choice = NO_CHOICE,
) -> None:
    """Take a decision now, and carry it out once the time for an undo has passed."""
    with write(durable=True):
        action = decisions.lock(action_id, seen_version, by=by)
        item_for(action_id)
        now = timezone.now()
        DeskItem.objects.filter(pk=action_id).update(
            order=order,
            ordered_by=by,
            ordered_at=now,
            version=seen_version,
            text="" if (edit := _edit(order, text)) == action.text.strip() else edit,
            remember=remember,
            replaces=dict(replaces),
            refusal="",
            attempts=0,
            due_at=now if order == Order.REDRAFT else now + UNDO,
        )
        if order == Order.REDRAFT:
            DeskItem.wake(action_id)
        live.announce()


def undoable(by: str) -> QuerySet[DeskItem]:
    """This reviewer's decisions that have not been carried out, newest first."""
    pending = DeskItem.objects.filter(due_at__isnull=False, ordered_by=by).exclude(order=Order.REDRAFT)
    return pending.order_by("-ordered_at")


def refused(by: str) -> QuerySet[DeskItem]:
    """This reviewer's decisions that did not go through. They had moved on by then, so they must be told."""
    return DeskItem.objects.filter(ordered_by=by, action__state=Action.State.QUEUED).exclude(refusal="")


def undo(action_id: int, *, by: str) -> None:
    with write(durable=True):
        if not undoable(by).filter(pk=action_id).update(order="", due_at=None, fence=F("fence") + 1):
            raise Conflict("It is too late to undo that. A sent reply can be amended or retracted.")
        live.announce()


def carry_out(action_id: int) -> None:
    jobs.work(DeskItem.objects.all, action_id, _attempt, _refuse)


def _edit(order: Order, typed: str) -> str:
    """The text to keep with an order. A rejection keeps it too, in case of an undo."""
    if order == Order.APPROVE:
        return sendable(typed)
    return "" if order == Order.REDRAFT else mask(tidied(typed))[:MAX_REPLY_CHARACTERS]


def _attempt(lease: jobs.Lease[DeskItem]) -> None:
    item, order = lease.job, lease.job.order
    if order == Order.REDRAFT:
        redrafting.redraft(item.pk)
    try:
        with write(durable=True):
            # The action's lock comes first, as it does for whoever else decides.
            action = Action.objects.select_for_update(no_key=True).get(pk=item.pk)
            # Whoever opened the draft after it was decided has no say in it.
            DeskItem.objects.filter(pk=item.pk, fence=item.fence).update(order="", held_by="")
            _decide(item, action)
            lease.finish(text="", remember=False, replaces={})
            live.announce()
    except MurphError as error:
        _refuse(lease, str(error))


def _decide(item: DeskItem, action: Action) -> None:
    # What changed during the undo stops a send. It is no reason to keep a draft that was turned down.
    by, version = item.ordered_by, item.version if item.order == Order.APPROVE else action.version
    match item.order:
        case Order.APPROVE:
            edit = item.text or None
            decisions.approve(
                item.pk, by=by, seen_version=version, text=edit, remember=item.remember, replaces=item.replaces
            )
        case Order.REJECT:
            decisions.reject(item.pk, by=by, seen_version=version)
        case Order.RETIRE:
            decisions.retire(item.pk, by=by, seen_version=version)
        case Order.REDRAFT:
            # An answer that is saved from the new draft does not rest on the old one's evidence.
            Decision.objects.filter(action=action).update(citations=[])


def _refuse(lease: jobs.Lease[DeskItem], why: str) -> None:
    with write():
        lease.finish(order="", refusal=why)
        live.announce()
