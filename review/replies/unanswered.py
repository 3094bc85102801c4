"""Questions that got no reply, and for which no draft waits."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet

from coverage.evaluation import playground
from coverage.intake import addressing
from coverage.models import Action, Gate, Outcome, Run

# Gates after which nobody is left waiting for an answer.
SETTLED = (Gate.SUPERSEDED, Gate.DELETED, Gate.OFF_TOPIC, Gate.FEEDBACK, Gate.PERSON_WANTED)
# Word of an older question would be no news to its asker.
STILL_WANTED = timedelta(days=30)


def among(runs: QuerySet[Run]) -> QuerySet[Run]:
    """The open questions that neither Murph nor a teammate later in the thread answered."""
    later = addressing.possible_answers().filter(thread=OuterRef("thread"), pk__gt=OuterRef("message"))
    teammates = later.exclude(actor=OuterRef("message__actor"))
    # A reviewer retires a draft that is no longer needed. Delivery retires one that Murph may no longer send.
    stopped = Q(state=Action.State.RETIRED, run__outcome=Outcome.ABSTAINED)
    dropped = Action.objects.filter(Q(state__in=[Action.State.WITHHELD, Action.State.REJECTED]) | stopped).values("run")
    open_items = runs.filter(pk__in=dropped, closure=None).exclude(outcome=Outcome.BLOCKED).exclude(gate__in=SETTLED)
    return open_items.filter(Q(thread__revision=0) | ~Exists(teammates))


def answerable() -> QuerySet[Run]:
    """The runs that a person can answer, with those that failed before they had a draft."""
    failed = Run.objects.filter(outcome=Outcome.FAILED, action=None, closure=None).values("pk")
    found = Run.objects.filter(
        Q(pk__in=among(Run.objects.all()).values("pk")) | Q(pk__in=failed), message__deleted=False
    )
    return playground.real_runs(found).select_related("message", "thread__channel", "action").defer("case")
