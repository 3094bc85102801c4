"""What happened after a backup was made, and must hold once it is restored."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, TypeVar
from uuid import UUID

from django.db import Error as DatabaseError
from django.db.models import Model, QuerySet
from django.utils import timezone

from coverage.models import Erasure, Handoff, Post, Reminder, Session
from integrations.jobs import failures
from murph_site.models import Token
from murph_site.privacy import erasure, journal
from murph_site.restore import numbering, retractions
from review.models import Brief

# A post that waited longer than this is looked for in its thread instead.
WAITING_POSTS = timedelta(days=30)
MAY_BE_SENT = "It fell due after the backup that was restored, and may have gone out. Look at its thread first."

Row = TypeVar("Row")


@dataclass(frozen=True)
class Since:
    """Read from the database that is about to be replaced. That may be damaged, or a new machine's empty one.

    So a row is known by its id and a time together, and what this does not hold is unknown.
    """

    erasures: list[journal.Entry]
    revoked_tokens: list[str]
    # When each is due, or None once it has fired.
    reminders: dict[tuple[int, datetime], datetime | None]
    # When each was stopped, and when its brief went out.
    sessions: dict[tuple[int, datetime], tuple[datetime | None, datetime | None]]
    sent_notes: dict[UUID, str]
    # The open ones, with their fences, which move at each step.
    handoffs: set[tuple[int, datetime, int]]
    last_numbers: dict[type[Model], int]
    retracted: list[retractions.Retraction]

    @classmethod
    def read(cls, made_at: datetime) -> "Since":
        stored = map(journal.Entry._make, _rows(Erasure.objects.values_list("workspace", "actor", "at")))
        reminders = _rows(Reminder.objects.values_list("pk", "at", "due_at"))
        sessions = _rows(Session.objects.values_list("pk", "starts_at", "stopped_at", "brief__at"))
        notes = Post.objects.filter(action=None, state=Post.State.SENT, created_at__gt=made_at - WAITING_POSTS)
        return cls(
            erasures=sorted({each for each in [*stored, *journal.entries()] if each.at > made_at}),
            revoked_tokens=_rows(Token.objects.exclude(revoked_at=None).values_list("digest", flat=True)),
            reminders={(pk, at): due for pk, at, due in reminders},
            sessions={(pk, start): (stopped, briefed) for pk, start, stopped, briefed in sessions},
            sent_notes=dict(_rows(notes.values_list("marker", "key"))),
            handoffs=set(_rows(Handoff.objects.filter(closed_at=None).values_list("pk", "created_at", "fence"))),
            last_numbers=numbering.last_used(),
            retracted=[*map(retractions.Retraction._make, _rows(retractions.since(made_at)))],
        )

    def carry_over(self, *, by: str) -> None:
        """Applies all of it to the restored database, in the caller's transaction."""
        Token.objects.filter(digest__in=self.revoked_tokens, revoked_at=None).update(revoked_at=timezone.now())
        numbering.go_on_from(self.last_numbers)
        self._settle_notes()
        self._settle_reminders()
        self._settle_sessions()
        self._settle_handoffs()
        for retraction in self.retracted:
            retractions.uphold(retraction)
        for entry in self.erasures:
            if not Erasure.objects.filter(**entry._asdict()).exists():
                erasure.carry_out(*entry, by=by)

    def _settle_notes(self) -> None:
        for pk, marker in Post.objects.filter(due_at__isnull=False).values_list("pk", "marker"):
            if marker in self.sent_notes:
                Post.objects.filter(pk=pk).update(due_at=None, state=Post.State.SENT, key=self.sent_notes[marker])

    def _settle_reminders(self) -> None:
        for reminder in Reminder.objects.filter(due_at__isnull=False):
            known = (key := (reminder.pk, reminder.at)) in self.reminders
            if self.reminders.get(key) or (not known and reminder.at > timezone.now()):
                continue
            Reminder.objects.filter(pk=reminder.pk).update(due_at=None)
            if not known:
                failures.record(reminder, MAY_BE_SENT)

    def _settle_handoffs(self) -> None:
        """Closes the hand-overs that may have moved on, and would ask teammates again. They stay in the brief."""
        for handoff in Handoff.objects.filter(closed_at=None):
            if (handoff.pk, handoff.created_at, handoff.fence) not in self.handoffs:
                Handoff.objects.filter(pk=handoff.pk).update(closed_at=timezone.now(), due_at=None, next_start=None)

    def _settle_sessions(self) -> None:
        """A brief that may have gone out is not announced again. Its page is still there."""
        for session in Session.objects.filter(brief=None):
            over = session.status in ("ended", "stopped")
            stopped, briefed = self.sessions.get((session.pk, session.starts_at), (None, over))
            if stopped and not session.stopped_at:
                Session.objects.filter(pk=session.pk).update(stopped_at=stopped)
            if briefed:
                Brief.objects.create(session=session)


def _rows(query: QuerySet[Any, Row]) -> list[Row]:
    try:
        return list(query)
    except DatabaseError:
        return []
