"""Step 9. The window is a view of the decision log, and is the person's: a new conversation does not empty it."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Left
from django.utils import timezone

from integrations.db.prepared import prepared
from safety.measures.incoming import Incoming
from safety.models import Person, Screened

MESSAGES = 20
SPAN = timedelta(hours=24)
# How much of an earlier message a model is shown. Each was read whole in its own turn.
EXCERPT = 500


class Turn(NamedTuple):
    excerpt: str
    tokens: frozenset[str]
    harm: float


def before(incoming: Incoming) -> list[Turn]:
    """The person's window before this message, oldest first, with room left for the message itself."""
    newest = _newest(incoming.workspace, incoming.user, timezone.now() - SPAN)
    turns = [
        Turn(text, frozenset(tokens.split()), harm)
        for key, text, tokens, harm in newest
        if not key or key != incoming.key
    ]
    return turns[: MESSAGES - 1][::-1]


@prepared
def _newest(workspace: str, user: str, since: datetime) -> QuerySet[Screened, tuple[str, str, str, float]]:
    rows = Screened.objects.filter(workspace=workspace, user=user, at__gte=since, settled="").order_by("-at")
    return rows[:MESSAGES].values_list("key", Left("text", EXCERPT), "tokens", "harm_score")


def ending(workspace: str, user: str, end: datetime) -> QuerySet[Screened]:
    """A person's messages in the day up to `end`, newest first."""
    return Screened.objects.filter(workspace=workspace, user=user, at__range=(end - SPAN, end)).order_by("-at")


def settle(person: Person, why: Screened.Settled, end: datetime) -> None:
    """Takes the person's messages up to `end` out of their window."""
    ending(person.workspace, person.user, end).filter(settled="").update(settled=why)
