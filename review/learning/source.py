"""The source that serves saved answers."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from django.db.models import Count, Max, QuerySet, Value
from django.utils import timezone

from coverage.delivery import audience
from coverage.gathering.corrected import Correction
from coverage.models import Reach
from integrations.channels.base import Audience
from integrations.db import database
from integrations.db.prepared import prepared
from integrations.encoders.embedding import embed_question
from integrations.encoders.encoder import Floats
from integrations.errors import MurphError, NotFound
from integrations.sources.base import Document, Evidence, Place
from review.learning import copies, likeness, staleness
from review.learning.answers import SOURCE
from review.models import SavedAnswer

# Cosines with the question. From the first, an answer is offered. Only from the second is it preferred to other
# documents: questions on build logs and on audit logs are 0.72 alike.
RELATED, SAME = 0.45, 0.85
CONSIDERED, OFFERED = 20, 3
# Questions this alike differ only in their wording.
REPEATED = 0.95


class SavedAnswers:
    def __init__(self) -> None:
        self._loaded: tuple[object, list[SavedAnswer], Floats] = (None, [], likeness.matrix([]))

    def check(self) -> str:
        in_force = SavedAnswer.objects.filter(expires_at__gt=timezone.now(), stale="")
        return f"{in_force.count()} saved answers are in force."

    def search(self, query: str, place: Place) -> list[Evidence]:
        answers, vectors = self._current()
        if not answers:
            return []
        scores = (vectors @ embed_question(query)).reshape(-1, 2).max(axis=1)
        best_first = (at for at in (-scores).argsort() if scores[at] >= RELATED and _in_force(answers[at], place))
        related = list(islice(best_first, CONSIDERED))
        # Of two answers to one question, the later is the correction.
        latest = (at for at in related if not any(_replaces(vectors, other, at) for other in related))
        standing = (at for at in latest if not staleness.recheck(answers[at]))
        return [_evidence(answers[at], float(scores[at])) for at in islice(standing, OFFERED)]

    def read(self, key: str, unless_version: str = "") -> Document:
        answer = SavedAnswer.objects.filter(pk=key, expires_at__gt=timezone.now()).first()
        if not answer or staleness.recheck(answer):
            raise NotFound(f"Saved answer {key} was deleted, has expired or is stale.")
        return Document(key, answer.changed_at.isoformat(), "Saved answer", answer.text, converted=True)

    def allows(self, key: str, place: Place) -> bool:
        """Whether a saved answer may be used in a place. A deleted one has no limits; its drafts are stale."""
        answer = SavedAnswer.objects.filter(pk=key).select_related("channel").first()
        return not answer or _reaches(answer, place)

    def corrections(self, documents: Collection[tuple[str, str]], place: Place) -> list[Correction]:
        answers = self._current()[0]
        found = [each for answer in answers for each in _corrections(answer, documents, place)]
        for copy in (each for each in answers if (SOURCE, str(each.pk)) in documents):
            made_from = {(each.source, each.document) for each in copy.rests_on}
            for answer in answers:
                for correction in _corrections(answer, made_from, place):
                    found += copies.carried_over(correction, answer, copy)
        return found

    def stand_ins(self, answers: Collection[str], place: Place) -> list[Evidence]:
        saved, vectors = self._current()
        found = []
        for at, answer in enumerate(saved):
            if str(answer.pk) not in answers or not (answer.corrects and _in_force(answer, place)):
                continue
            if any(_replaces(vectors, newer, at) and _in_force(saved[newer], place) for newer in range(at)):
                continue
            with suppress(MurphError):  # One of its sources does not answer.
                found += [] if staleness.recheck(answer) else [_evidence(answer, 0)]
        return found

    def _current(self) -> tuple[list[SavedAnswer], Floats]:
        """Every answer, newest first, and their vectors. One small query tells whether any process changed them."""
        stamp = _changes()
        loaded = self._loaded
        if stamp != loaded[0]:
            rows = SavedAnswer.objects.select_related("channel").order_by("-changed_at")
            answers = list(rows) if stamp[0]["count"] else []
            loaded = self._loaded = stamp, answers, likeness.matrix([answer.vectors for answer in answers])
        database.release()
        return loaded[1:]


@prepared
def _changes() -> QuerySet[SavedAnswer, Any]:
    """One row, read from the index alone."""
    return SavedAnswer.objects.values(whole=Value(1)).annotate(count=Count("pk"), last=Max("changed_at")).order_by()


def _corrections(answer: SavedAnswer, documents: Collection[tuple[str, str]], place: Place) -> list[Correction]:
    """Where an answer is not in use, what it replaces is not left out, but is still no sentence to send unread."""
    return [
        Correction(
            **each,
            instead=answer.text,
            answer=str(answer.pk),
            replaces=replaces and not answer.stale and _in_force(answer, place),
        )
        for statements, replaces in ((answer.corrects, True), (answer.unchecked, False))
        for each in statements
        if (each["source"], each["document"]) in documents
    ]


def _replaces(vectors: Floats, newer: int, older: int) -> bool:
    return newer < older and float(vectors[2 * newer] @ vectors[2 * older]) >= REPEATED


def _in_force(answer: SavedAnswer, place: Place) -> bool:
    return not answer.expired and _reaches(answer, place)


def _reaches(answer: SavedAnswer, place: Place) -> bool:
    home = answer.channel
    if home and home.workspace != place.workspace and not answer.all_workspaces:
        return False
    # Outsiders are no obstacle to an answer that is meant for them.
    as_team = replace(place, audience=Audience.TEAM)
    if not Reach(answer.audience).includes(as_team if is_public(answer) else place, home):
        return False
    # A person who widens an answer to outsiders overrules its sources in that, and not in their `channels`.
    return not audience.closed_source(answer.drawn_from, as_team if answer.audience == Reach.PUBLIC else place)


def is_public(answer: SavedAnswer) -> bool:
    return answer.audience == Reach.PUBLIC or (answer.audience == Reach.CHANNEL and not answer.internal)


def _evidence(answer: SavedAnswer, score: float) -> Evidence:
    return Evidence(
        SOURCE,
        str(answer.pk),
        "Saved answer",
        answer.text,
        heading=answer.question,
        public=is_public(answer),
        preferred=score >= SAME,
    )
