"""Groups the drafts that wait, and finds those that have gone stale."""

import logging
from datetime import datetime, timedelta

from django.db.models import TextField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Coalesce
from django.utils import timezone

from coverage.chat import wording
from coverage.delivery import audience
from coverage.grounding import rereading
from coverage.intake import missed, platform_state
from coverage.models import Action
from integrations.channels import names
from integrations.db.database import write
from integrations.errors import MurphError
from integrations.jobs import live
from integrations.runtime import runtime
from integrations.text.secrets import mask
from review.learning import likeness
from review.models import DeskItem
from review.queue import decisions

logger = logging.getLogger(__name__)

# At one round in ten seconds, this leaves most of Slack's 50 thread reads a minute to the loop.
CHECKS_A_ROUND = 3
SOONEST, LATEST = timedelta(minutes=2), timedelta(minutes=30)
GROUPED_A_ROUND = 100
GROUPED_AMONG = 500

# The oldest drafts, which the desk shows first. The others wait for their turn.
RECHECKED_AT_ONCE = 100

# A message such as "^" only points at its question.
QUESTION = Coalesce(KeyTextTransform("question", "run__case"), "run__message__text", output_field=TextField())


def staleness(action: Action) -> str:
    """Why the draft may no longer fit, or an empty string."""
    if reason := barred(action):
        return reason
    if action.thread_revision != action.run.thread.revision:
        return _what_changed(action)
    return rereading.stale_reason(action.citations)


def barred(action: Action) -> str:
    """Why the draft's channel may not see it, as far as is known, or an empty string. No approval overrides this."""
    place = platform_state.known_place(action.run.thread.channel)
    ruling = audience.objection_in(audience.Provenance.of_action(action), place)
    return ruling.reason if ruling else ""


def _what_changed(action: Action) -> str:
    asked = action.run.message
    if asked.deleted:
        return "The question was deleted."
    if not mask((action.run.case or {}).get("question", asked.text)).endswith(mask(asked.text)):
        return "The question was edited after the draft was written."
    later = action.run.thread.messages.filter(pk__gt=asked.pk, deleted=False, from_bot=False, from_murph=False)
    writers = list(later.values_list("actor", flat=True))
    if teammate := next((actor for actor in reversed(writers) if actor != asked.actor), ""):
        name = wording.plain(names.person(action.run.thread.channel.workspace, teammate))
        return f"{name} has since written in the thread, and may have answered."
    return "The asker has since written again." if writers else "Someone edited or deleted a message in the thread."


def group_and_recheck() -> None:
    """Group what is new in the queue, and check whatever has waited longest for it."""
    waiting = Action.objects.filter(state=Action.State.QUEUED)
    ungrouped = waiting.filter(desk_item__group=None).order_by("pk")
    if new := list(ungrouped.values_list("pk", QUESTION, "created_at")[:GROUPED_A_ROUND]):
        _group(new)
    # Ids first: sorting whole drafts with their runs and threads costs far more.
    due = waiting.filter(desk_item__next_check_at__lte=timezone.now()).order_by("desk_item__next_check_at")
    if ids := list(due.values_list("pk", flat=True)[:CHECKS_A_ROUND]):
        for action in decisions.waiting().filter(pk__in=ids):
            recheck(action)


def recheck(action: Action) -> None:
    now = timezone.now()
    interval = min(max((now - action.created_at) / 10, SOONEST), LATEST)
    with write():
        if not DeskItem.objects.filter(pk=action.pk, next_check_at__lte=now).update(next_check_at=now + interval):
            return
    thread = action.run.thread
    try:
        rereading.reread(action, strict=False)
        missed.reread(thread, runtime.current().platform(thread.channel.workspace))
    except MurphError as error:
        logger.info("Could not check the draft of run %s again: %s", action.run_id, error)
        return
    with write():
        DeskItem.objects.filter(pk=action.pk).update(checked_at=now)


def recheck_citing(documents: set[tuple[str, str]]) -> None:
    """Recheck the drafts that cite these documents at once: whoever corrected one is about to see them."""
    for action in decisions.waiting()[:RECHECKED_AT_ONCE]:
        if any((each.source, each.document) in documents for each in action.citations):
            rereading.reread(action, strict=False)


def _group(new: list[tuple[int, str, datetime]]) -> None:
    """Put each new draft, given by its id, question and time, with the first that waits with a question like it."""
    others = DeskItem.objects.filter(action__state=Action.State.QUEUED).exclude(vector=None).order_by("-pk")
    candidates = [
        (group or 0, stored or b"") for group, stored in others.values_list("group", "vector")[:GROUPED_AMONG]
    ]
    changes = {}
    for pk, question, created_at in new:
        vector = likeness.vector_of(question)
        group = likeness.nearest(vector, candidates) or pk
        candidates.append((group, vector))
        changes[pk] = {"vector": vector, "group": group, "next_check_at": created_at + SOONEST}
    with write():
        DeskItem.objects.bulk_create([DeskItem(pk=pk, due_at=None) for pk in changes], ignore_conflicts=True)
        for pk, fields in changes.items():
            DeskItem.objects.filter(pk=pk).update(**fields)
        if any(fields["group"] != pk for pk, fields in changes.items()):
            live.announce()
