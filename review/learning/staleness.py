"""A saved answer is used only while the passages that it rests on stand in their sources."""

import logging
from datetime import timedelta

from django.utils import timezone

from coverage.gathering.gathering import THREAD
from coverage.grounding import source_check
from coverage.intake import platform_state
from coverage.models import Citation
from integrations.channels.base import Audience
from integrations.db.database import write
from integrations.errors import MurphError
from integrations.runtime import runtime
from integrations.sources.base import Place
from review.models import SavedAnswer

logger = logging.getLogger(__name__)

# Each use checks an answer too. These checks only let its owner see it sooner.
CHECK_EVERY = timedelta(hours=1)
CHECKS_A_ROUND = 5


def recheck(answer: SavedAnswer) -> str:
    """Why the answer is stale, or an empty string. Raises if a source does not answer."""
    reason = next(filter(None, (_why_stale(each, answer) for each in answer.rests_on)), "")
    if reason != answer.stale:
        answer.stale = reason
        with write():
            SavedAnswer.objects.filter(pk=answer.pk, changed_at=answer.changed_at).update(stale=reason)
    return reason


def confirm(answer: SavedAnswer) -> None:
    """A person vouches for a stale answer again, so it rests only on the quotes that still stand. Save it next."""
    answer.rests_on, answer.stale = [each for each in answer.rests_on if not _why_stale(each, answer)], ""


def recheck_oldest() -> None:
    now = timezone.now()
    due = SavedAnswer.objects.filter(expires_at__gt=now, checked_at__lt=now - CHECK_EVERY).select_related("channel")
    for answer in due.defer("vectors").order_by("checked_at")[:CHECKS_A_ROUND]:
        with write():
            SavedAnswer.objects.filter(pk=answer.pk).update(checked_at=now)
        try:
            recheck(answer)
        except MurphError as error:
            logger.info("Could not check %s again: %s", answer, error)


def _why_stale(citation: Citation, answer: SavedAnswer) -> str:
    now = runtime.current()
    if connection := now.sources.get(citation.source):
        place = platform_state.known_place(answer.channel) if answer.channel else Place("", "", Audience.TEAM)
        return source_check.why_stale(citation, connection, place)
    # A thread has been answered, and a tool's result cannot be read again.
    return "" if citation.source == THREAD or citation.source in now.tools else source_check.gone(citation)
