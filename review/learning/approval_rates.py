"""How often reviewers sent a draft as Murph wrote it."""

import math
from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet

from coverage.evaluation import playground
from coverage.models import Channel, Run
from review.models import Decision

NEWEST = 1000
NO_TOPIC = "No sensitive topic"
Z_95 = 1.96
Verb = Decision.Verb


@dataclass(frozen=True)
class Share:
    name: str
    verbs: list[str]

    @property
    def reviews(self) -> int:
        return len(self.verbs)

    @property
    def unedited(self) -> float:
        return self.verbs.count(Verb.APPROVED) / self.reviews

    @property
    def at_least(self) -> float:
        """The lower end of the 95% Wilson interval: three out of three is not yet evidence."""
        share, weight = self.unedited, Z_95**2 / self.reviews
        spread = math.sqrt(weight * share * (1 - share) + weight**2 / 4)
        return max((share + weight / 2 - spread) / (1 + weight), 0)


def first_decisions() -> QuerySet[Decision]:
    """The reviews of Murph's own drafts, newest first."""
    # A reply that comes back to the queue holds its reviewer's words, so only the first decision judges Murph's.
    earlier = Decision.objects.filter(action=OuterRef("action"), pk__lt=OuterRef("pk"))
    judged = Decision.objects.filter(~Exists(earlier), verb__in=[Verb.APPROVED, Verb.EDITED, Verb.REJECTED])
    judged = judged.filter(Exists(playground.real_runs(Run.objects.filter(action=OuterRef("action"))))).exclude(
        draft=""
    )
    return judged.order_by("-pk")


def by_channel_and_topic() -> tuple[list[Share], list[Share]]:
    """The approval rates of each channel and of each topic over the newest reviews, the largest sample first."""
    rows = first_decisions().values_list("verb", "action__run__thread__channel", "action__run__case__topics")
    channels, topics = defaultdict(list), defaultdict(list)
    for verb, channel, found in rows[:NEWEST]:
        channels[channel].append(verb)
        for topic in found or [NO_TOPIC]:
            topics[topic.replace("_", " ").capitalize()].append(verb)
    named = Channel.objects.in_bulk(channels)
    return (
        _largest_first([Share(str(named[pk]), verbs) for pk, verbs in channels.items()]),
        _largest_first([Share(topic, verbs) for topic, verbs in topics.items()]),
    )


def _largest_first(shares: list[Share]) -> list[Share]:
    return sorted(shares, key=lambda share: -share.reviews)
