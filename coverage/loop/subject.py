"""What a question is about: by the drafting model's reading where there is one, and otherwise by phrases."""

from typing import NamedTuple

from coverage.drafting import trust
from coverage.drafting.draft import Reading
from coverage.gathering.inquiry import Inquiry
from coverage.policy import topics


class Subject(NamedTuple):
    topics: tuple[str, ...]
    possible_topics: tuple[str, ...]
    # None leaves it to the question's phrases.
    about_now: bool | None = None


def subject_of(inquiry: Inquiry, reading: Reading | None, text: str) -> Subject:
    """`text` is the draft, unless its words are Murph's own."""
    if not reading:
        return Subject(*topics.find(inquiry.question, text))
    sure, possible = set(reading.topics), set(reading.possible_topics)
    if trust.is_trusted(inquiry.runtime, "draft"):
        # A message can try to talk the model round. Where code plainly sees a blocked topic, a person settles it.
        if blocked := inquiry.policy.ruled_out_topics:
            possible |= blocked.intersection(topics.find(inquiry.question, "").sure)
        return Subject(_built_in(sure), _built_in(possible - sure), reading.about_now)
    # Alone, a model that has not earned trust can ask for a review, and can refuse nothing.
    found = topics.find(inquiry.question, text)
    possible = (possible | sure | set(found.possible)) - set(found.sure)
    return Subject(found.sure, _built_in(possible), reading.about_now or None)


def _built_in(names: set[str]) -> tuple[str, ...]:
    return tuple(name for name in topics.BUILT_IN if name in names)
