"""Saved answers, and the source that serves them."""

from dataclasses import asdict
from itertools import chain
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Max, Q, QuerySet
from django.utils import timezone

from coverage.drafting.quoting import LEAD_IN
from coverage.models import Action, Channel, Citation
from coverage.sessions.web_channel import WORKSPACE
from integrations.audit import audit
from integrations.channels.base import Audience
from integrations.db import database
from integrations.db.prepared import prepared
from integrations.encoders.embedding import embed, embed_question
from integrations.encoders.encoder import Floats
from integrations.errors import NotFound
from integrations.jobs import outbox
from integrations.sources.base import Corrected, Document, Evidence, Place
from integrations.text.secrets import mask
from review.learning import likeness
from review.models import SavedAnswer

SOURCE = "saved_answers"
# Cosines with the question. From the first, an answer stands in for the passage that it corrects. Only from the
# second is it preferred to other documents: questions on build logs and on audit logs are 0.72 alike.
RELATED, SAME = 0.45, 0.85
OFFERED = 3
# Questions this alike differ only in their wording.
REPEATED = 0.95
Reach = SavedAnswer.Reach


def save(answer: SavedAnswer, *, by: str) -> SavedAnswer:
    answer.question, answer.saved_by = mask(answer.question), by
    answer.vectors = embed([answer.question, answer.text]).tobytes()
    with database.write():
        answer.save()
        if answer.corrects:
            outbox.publish("answer.corrects", answer=answer.pk)
    return answer


def remember(action: Action, *, by: str, corrects: list[Citation]) -> SavedAnswer:
    """Keep a reply for the next asker. It stays in its channel unless that is open to the whole team."""
    channel = action.run.thread.channel
    answer = SavedAnswer(
        question=(action.run.case or {}).get("question") or action.run.message.text,
        text=_without_framing(action.text),
        owner=User.objects.filter(username=by).first(),
        audience=reach_from(channel),
        channel=channel,
        internal=action.internal or not has_outsiders(channel),
        corrects=_corrected(action, corrects),
        origin=action,
    )
    with database.write():
        if earlier := action.saved_answers.first():
            _inherit(answer, earlier)
        action.saved_answers.all().delete()
        save(answer, by=by)
        audit.record(by, "saved", answer)
    return answer


def reach_from(channel: Channel) -> SavedAnswer.Reach:
    # The web channel is the team's until an integrator says otherwise.
    unsaid = channel.workspace == WORKSPACE and not channel.audience_checked_at
    return Reach.TEAM if unsaid or channel.audience == Audience.TEAM else Reach.CHANNEL


def has_outsiders(channel: Channel | None) -> bool:
    return channel is not None and channel.audience == Audience.EXTERNAL


def _inherit(answer: SavedAnswer, earlier: SavedAnswer) -> None:
    """New words keep the limits that a person set. They are not widened, since nobody chose that for them."""
    answer.owner, answer.expires_at = earlier.owner, earlier.expires_at
    if earlier.audience == Reach.CHANNEL and (answer.audience == Reach.TEAM or earlier.channel == answer.channel):
        answer.audience, answer.channel = earlier.audience, earlier.channel
        answer.internal |= earlier.internal


def _corrected(action: Action, citations: list[Citation]) -> list[dict[str, str]]:
    """A correction of a correction still outranks the first document."""
    cited = [each.document for each in citations if each.source == SOURCE]
    earlier = SavedAnswer.objects.filter(Q(pk__in=cited) | Q(origin=action)).values_list("corrects", flat=True)
    return [*(asdict(Corrected(each.source, each.document, each.quote)) for each in citations), *chain(*earlier)]


def _without_framing(text: str) -> str:
    """The local provider quotes a passage under a lead-in, and will frame a saved answer in the same way."""
    if not text.startswith(LEAD_IN):
        return text
    return "\n".join(
        line.removeprefix(">").removeprefix(" ") for line in text.removeprefix(LEAD_IN).splitlines()
    ).strip()


class SavedAnswers:
    def __init__(self) -> None:
        self._loaded: tuple[object, list[SavedAnswer], Floats] = (None, [], likeness.matrix([]))

    def check(self) -> str:
        return f"{SavedAnswer.objects.filter(expires_at__gt=timezone.now()).count()} saved answers are in force."

    def search(self, query: str, place: Place) -> list[Evidence]:
        answers, vectors = self._current()
        if not answers:
            return []
        scores = (vectors @ embed_question(query)).reshape(-1, 2).max(axis=1)
        related = [at for at in (-scores).argsort() if scores[at] >= RELATED and _reaches(answers[at], place)][:20]
        # Of two answers to one question, the later is the correction.
        kept = [at for at in related if not any(_replaces(vectors, other, at) for other in related)]
        return [_evidence(answers[at], float(scores[at])) for at in kept[:OFFERED]]

    def read(self, key: str, unless_version: str = "") -> Document:
        if not (answer := SavedAnswer.objects.filter(pk=key, expires_at__gt=timezone.now()).first()):
            raise NotFound(f"Saved answer {key} was deleted, or has expired.")
        return Document(key, answer.changed_at.isoformat(), "Saved answer", answer.text)

    def _current(self) -> tuple[list[SavedAnswer], Floats]:
        """Newest first. One small query tells whether any process has changed them."""
        stamp = _changes()
        loaded = self._loaded
        if stamp != loaded[0]:
            rows = SavedAnswer.objects.select_related("channel").order_by("-changed_at")
            answers = list(rows) if stamp else []
            loaded = self._loaded = stamp, answers, likeness.matrix([answer.vectors for answer in answers])
        database.release()
        return loaded[1:]


@prepared
def _changes() -> QuerySet[SavedAnswer, Any]:
    return SavedAnswer.objects.values("audience").annotate(Count("pk"), Max("changed_at")).order_by("audience")


def _replaces(vectors: Floats, newer: int, older: int) -> bool:
    return newer < older and float(vectors[2 * newer] @ vectors[2 * older]) >= REPEATED


def _reaches(answer: SavedAnswer, place: Place) -> bool:
    if answer.expired or not (place.audience.internal or _is_public(answer)):
        return False
    home = answer.channel and (answer.channel.workspace, answer.channel.key)
    return answer.audience != Reach.CHANNEL or home == (place.workspace, place.channel)


def _is_public(answer: SavedAnswer) -> bool:
    return answer.audience == Reach.PUBLIC or (answer.audience == Reach.CHANNEL and not answer.internal)


def _evidence(answer: SavedAnswer, score: float) -> Evidence:
    return Evidence(
        SOURCE,
        str(answer.pk),
        "Saved answer",
        answer.text,
        heading=answer.question,
        public=_is_public(answer),
        preferred=score >= SAME,
        corrects=tuple(Corrected(**each) for each in answer.corrects),
    )
