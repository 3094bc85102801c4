"""Questions that got no reply, and for which no draft waits."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from coverage.evaluation import playground
from coverage.models import Action, Gate, Message, Outcome, Run

# Gates after which nobody is left waiting for an answer.
SETTLED = (Gate.SUPERSEDED, Gate.DELETED, Gate.OFF_TOPIC, Gate.FEEDBACK, Gate.PERSON_WANTED)


def among(runs: QuerySet[Run]) -> QuerySet[Run]:
    """The open questions that neither Murph nor a teammate later in the thread answered."""
    later = Message.objects.filter(thread=OuterRef("thread"), pk__gt=OuterRef("message"), deleted=False, from_bot=False)
    teammates = later.filter(from_murph=False).exclude(actor=OuterRef("message__actor"))
    dropped = Action.objects.filter(state__in=[Action.State.WITHHELD, Action.State.REJECTED]).values("run")
    open_items = runs.filter(pk__in=dropped, closure=None).exclude(outcome=Outcome.BLOCKED).exclude(gate__in=SETTLED)
    return open_items.filter(Q(thread__revision=0) | ~Exists(teammates))


def answerable() -> QuerySet[Run]:
    """Newest first. Also those whose run failed before it had a draft."""
    failed = Run.objects.filter(outcome=Outcome.FAILED, action=None, closure=None).values("pk")
    found = Run.objects.filter(
        Q(pk__in=among(Run.objects.all()).values("pk")) | Q(pk__in=failed), message__deleted=False
    )
    return playground.real_runs(found).select_related("message", "thread__channel", "action").defer("case")
