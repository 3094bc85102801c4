"""Proposes a confidence floor from how a team has reviewed Murph's drafts."""

from collections.abc import Sequence
from dataclasses import dataclass

from coverage.models import ActionKind
from review.learning.approval_rates import NEWEST, Share, first_decisions
from review.models import Decision

FLOORS = [percent / 100 for percent in range(50, 100, 5)]
FEWEST_REVIEWS = 30
# What the drafts at or above a floor must show: the share approved unedited, and the lower end of its interval.
WANTED, WANTED_AT_LEAST = 0.9, 0.8
# Many sure drafts must not carry the doubtful ones just above the floor, so those are judged apart.
EDGE, FEWEST_AT_THE_EDGE, WANTED_AT_THE_EDGE = 0.1, 5, 0.7


@dataclass(frozen=True)
class ProposedFloor:
    reviews: int
    # None when no floor has earned it.
    floor: float | None = None
    above: Share | None = None

    @property
    def reviews_to_go(self) -> int:
        return max(FEWEST_REVIEWS - self.reviews, 0)


def from_the_record(*, by_model: bool) -> ProposedFloor:
    """A model's confidence and a quote's mean different things, so only drafts of the kind now in use count."""
    case = "action__run__case__"
    newest = Decision.objects.filter(pk__in=first_decisions().values("pk")[:NEWEST])
    replies = newest.filter(**{f"{case}by_model": by_model, f"{case}kind": ActionKind.REPLY.value})
    return propose(list(replies.values_list(f"{case}confidence", "verb")))


def propose(reviews: Sequence[tuple[float, str]]) -> ProposedFloor:
    """The lowest floor that these confidences and verbs bear out."""
    for floor in FLOORS:
        above = Share("", [verb for confidence, verb in reviews if confidence >= floor])
        edge = Share("", [verb for confidence, verb in reviews if floor <= confidence < round(floor + EDGE, 2)])
        if (
            above.reviews >= FEWEST_REVIEWS
            and above.unedited >= WANTED
            and above.at_least >= WANTED_AT_LEAST
            and edge.reviews >= FEWEST_AT_THE_EDGE
            and edge.unedited >= WANTED_AT_THE_EDGE
        ):
            return ProposedFloor(len(reviews), floor, above)
    return ProposedFloor(len(reviews))
