"""A schedule is a timer that opens an ordinary session for each of its windows."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from coverage.calendars import events
from coverage.models import Calendar, Schedule, Session
from coverage.sessions import sessions
from coverage.sessions.scheduling.times import Window
from coverage.sessions.scheduling.timetable import Timetable, dates_in, parse_days
from coverage.sessions.scheduling.weekly import parse_week
from integrations.audit import audit
from integrations.db.database import write
from integrations.jobs import jobs

# A session is opened this long before its start, so that a slow sweep leaves no gap.
LEAD = timedelta(minutes=1)
RETRY_SECONDS = 60
WAYS_IN = ("answers_for_away", "unanswered_minutes")
SCOPE = ("workspace", "channels", "profile_id", "mode", "away", "away_actor", "urgent_contact", "rota_id", *WAYS_IN)
DAYS_OFF = (Calendar.Kind.HOLIDAYS, Calendar.Kind.TIME_OFF)
NOTE = ("handover", "handover_public")
TERMS = (*SCOPE, "when", "days_off", "holidays_id", "skipped_days", "enabled")


def check(schedule: Schedule, unchecked: Collection[str] = ()) -> None:
    """Checks a schedule, and rewrites its hours and dates in their standard form, with the time zone."""
    week = parse_week(schedule.when)
    today = timezone.now().astimezone(week.zone).date()
    schedule.when = str(week)
    schedule.days_off = parse_days(schedule.days_off, today)
    schedule.skipped_days = parse_days(schedule.skipped_days, today)
    sessions.check_scope(schedule, unchecked)
    if schedule.enabled:
        sessions.require_channels(schedule)


def save(schedule: Schedule, *, by: str, reviewers: Iterable[User] | None = None) -> Schedule:
    """Create or change a schedule. If its open session no longer fits it, that one is replaced at once."""
    with write(durable=True):
        stored = Schedule.objects.select_for_update(no_key=True).filter(pk=schedule.pk).first()
        check(schedule)
        if stored:
            # The fence stops a scheduler that read the old terms.
            schedule.opened_until, schedule.fence = stored.opened_until, stored.fence + 1
        schedule.save()
        if reviewers is not None:
            schedule.reviewers.set(reviewers)
        audit.record(by, "changed" if stored else "added", schedule, when=schedule.when, enabled=schedule.enabled)
        _plan(schedule, by, changed=bool(stored and _terms(stored, TERMS) != _terms(schedule, TERMS)))
        for session in schedule.sessions.unended():
            session.reviewers.set(schedule.reviewers.all())
    return schedule


def replan(schedule: Schedule) -> None:
    """Fit a schedule's sessions to its calendar, which has changed."""
    with write(durable=True):
        if stored := Schedule.objects.select_for_update(no_key=True).filter(pk=schedule.pk).first():
            # A session whose window still holds stays, with whatever was changed on it.
            moved = not all(_has_its_window(stored, each) for each in stored.sessions.unended())
            _plan(stored, f"calendar:{stored.holidays}", changed=moved)


def delete(schedule: Schedule, *, by: str) -> None:
    """Delete a schedule and stop its open session. Past sessions stay, with their runs."""
    with write(durable=True):
        Schedule.objects.filter(pk=schedule.pk).update(due_at=None)
        for session in schedule.sessions.unended():
            sessions.stop(session, by=by)
        audit.record(by, "deleted", schedule)
        schedule.delete()


def windows(schedule: Schedule) -> Iterator[Window]:
    """The windows of a schedule's open sessions, then those to come."""
    yield from (Window(each.starts_at, each.ends_at) for each in schedule.sessions.unended().order_by("starts_at"))
    yield from unopened(schedule)


def unopened(schedule: Schedule) -> Iterator[Window]:
    """The windows to come that have no session yet."""
    now = timezone.now()
    return _timetable(schedule).windows(max(now, schedule.opened_until or now)) if schedule.enabled else iter(())


def open_due(schedule_id: int) -> None:
    jobs.work(Schedule.objects.all, schedule_id, _attempt, _try_later)


def _plan(schedule: Schedule, by: str, *, changed: bool) -> None:
    replaced = _stop_misfits(schedule, by) if changed else []
    opened = _advance(jobs.Lease(schedule))
    for old in replaced:
        if opened and old.handover and (old.workspace, old.channels) == (opened.workspace, opened.channels):
            public = old.handover_public and (opened.handover_public or not opened.handover)
            sessions.set_handover(opened, f"{old.handover}\n\n{opened.handover}", by=by, public=public)


def _attempt(lease: jobs.Lease[Schedule]) -> None:
    with write(durable=True):
        _advance(lease)


def _advance(lease: jobs.Lease[Schedule]) -> Session | None:
    """The session and the mark that it was opened commit together, behind the lease's fence."""
    schedule, coming = lease.job, unopened(lease.job)
    if not (window := next(coming, None)):
        lease.finish(error="")
        return None
    if window.start - LEAD > timezone.now():
        _sleep_until(lease, window.start, schedule.opened_until)
        return None
    session = Session(schedule=schedule, starts_at=window.start, ends_at=window.end, **_terms(schedule, SCOPE + NOTE))
    # The note is for one session. This also tests the fence, but leaves it, so a refused session can be tried again.
    lease.update(handover="", handover_public=False)
    sessions.start(session, by=f"schedule:{schedule.name}", reviewers=schedule.reviewers.all())
    _sleep_until(lease, next(coming).start, window.end)
    return session


def _sleep_until(lease: jobs.Lease[Schedule], start: datetime, opened_until: datetime | None) -> None:
    lease.postpone((start - LEAD - timezone.now()).total_seconds(), opened_until=opened_until, attempts=0, error="")


def _try_later(lease: jobs.Lease[Schedule], error: str) -> None:
    lease.postpone(RETRY_SECONDS, attempts=0, error=error)


def _stop_misfits(schedule: Schedule, by: str) -> list[Session]:
    misfits: list[Session] = []
    open_sessions = list(schedule.sessions.unended().order_by("starts_at"))
    # A window that a person stopped stays stopped, unless the edit moves its end.
    if open_sessions or next(_timetable(schedule).windows(timezone.now())).end != schedule.opened_until:
        schedule.opened_until = None
    for session in open_sessions:
        same_window = _has_its_window(schedule, session)
        if schedule.enabled and same_window and not misfits and _terms(session, SCOPE) == _terms(schedule, SCOPE):
            schedule.opened_until = session.ends_at
        else:
            sessions.stop(session, by=by)
            misfits.append(session)
    Schedule.objects.filter(pk=schedule.pk).update(opened_until=schedule.opened_until)
    return misfits


def _has_its_window(schedule: Schedule, session: Session) -> bool:
    """Unbroken cover is cut a week after its start, so the cut moves with the moment that it is counted from."""
    starts = {session.starts_at, max(timezone.now(), session.starts_at)}
    return any(next(_timetable(schedule).windows(start)) == (start, session.ends_at) for start in starts)


def _timetable(schedule: Schedule) -> Timetable:
    week = parse_week(schedule.when)
    holidays = events.whole_days(events.of(schedule.holidays), week.zone) if schedule.holidays else frozenset()
    return Timetable(week, dates_in(schedule.days_off) | holidays, dates_in(schedule.skipped_days))


def _terms(row: Schedule | Session, names: Iterable[str]) -> dict[str, object]:
    return {name: getattr(row, name) for name in names}
