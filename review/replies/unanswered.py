"""Questions that got no reply, and for which no draft waits."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet

from coverage.evaluation import playground
from coverage.intake import addressing
from coverage.models import Action, Gate, Outcome, Run

# Gates after which nobody is left waiting for an answer.
SETTLED = (Gate.SUPERSEDED, Gate.DELETED, Gate.OFF_TOPIC, Gate.FEEDBACK, Gate.PERSON_WANTED)
# The asker of an older question is no longer told of it.
STILL_WANTED = timedelta(days=30)


def among(runs: QuerySet[Run]) -> QuerySet[Run]:
    """The open questions that neither Murph nor a teammate later in the thread answered."""
    return runs.filter(_left(), closure=None)


def answerable() -> QuerySet[Run]:
    """The runs that a person can answer, with those that failed before they had a draft."""
    found = Run.objects.filter(_left() | Q(outcome=Outcome.FAILED, action=None), closure=None, message__deleted=False)
    return playground.real_runs(found).select_related("message", "thread__channel", "action").defer("case")


def _left() -> Q:
    """The condition for a run with no reply. It asks each run in turn, so that a list of the newest stops early."""
    later = addressing.possible_answers().filter(thread=OuterRef("thread"), pk__gt=OuterRef("message"))
    teammates = later.exclude(actor=OuterRef("message__actor"))
    action = Action.objects.filter(run=OuterRef("pk"))
    # A reviewer retires a draft that is no longer needed. Delivery retires one that Murph may no longer send.
    # A retracted reply is retired too, but its question has had its one post.
    unposted = action.filter(state=Action.State.RETIRED).exclude(post__key__gt="")
    stopped = Q(Exists(unposted), outcome=Outcome.ABSTAINED)
    dropped = Q(Exists(action.filter(state__in=[Action.State.WITHHELD, Action.State.REJECTED]))) | stopped
    settled = Q(outcome=Outcome.BLOCKED) | Q(gate__in=SETTLED)
    return dropped & ~settled & (Q(thread__revision=0) | ~Q(Exists(teammates)))
