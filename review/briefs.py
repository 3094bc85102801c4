"""What the person who was away needs to know."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from coverage.chat.links import admin_link
from coverage.delivery import delivery
from coverage.evaluation import playground
from coverage.models import Action, BlindPeriod, Channel, ChatAccount, Handoff, Outcome, Run, Session
from coverage.models.runs import name_askers
from coverage.runs.results import Result, having_result
from coverage.sessions import sessions
from coverage.teammates import handoffs
from integrations.audit import audit
from integrations.db.database import write
from integrations.jobs import live, outbox
from review.models import Brief, Closure
from review.replies import unanswered, undelivered
from review.replies.undelivered import Undelivered

# A session that ended longer ago than this, while Murph was down, is not announced.
ANNOUNCED_WITHIN = timedelta(days=3)


@dataclass(frozen=True)
class BriefSection:
    runs: list[Run]
    # There are more than were asked for.
    cut: bool

    def __str__(self) -> str:
        return f"{len(self.runs)}+" if self.cut else str(len(self.runs))


@dataclass(frozen=True)
class Contents:
    session: Session
    needs_you: BriefSection
    sent: BriefSection
    unanswered: BriefSection
    handed_over: BriefSection
    blocked: int
    blind_periods: list[BlindPeriod]
    # By run, for those under `needs_you` with a decision that has not reached the channel.
    undelivered: dict[int, Undelivered]

    @property
    def needs_you_rows(self) -> list[tuple[Run, Undelivered | None]]:
        return [(run, self.undelivered.get(run.pk)) for run in self.needs_you.runs]


def compile_for(session: Session, limit: int) -> Contents:
    """A session's brief, with each section's newest runs. Open items of earlier sessions there are carried over."""
    runs = _up_to_end_of(session)
    # A message that was caught up on gets its run late.
    last = session.runs.values_list("created_at", flat=True).first() or session.starts_at
    until_then = runs.filter(created_at__lte=max(last, session.end))
    during = until_then.filter(created_at__gte=session.starts_at)
    sent = Action.objects.filter(run=OuterRef("pk"), state=Action.State.SENT)
    waiting = Action.objects.filter(state=Action.State.QUEUED).values("run")
    failed = having_result(Run.objects.filter(closure=None), Result.FAILED).values("pk")
    stuck = {each.action.run_id: each for each in undelivered.newest(runs, limit + 1)}
    handed = Handoff.objects.filter(Q(offers__isnull=False) | Q(next_start__isnull=False), runs=OuterRef("pk"))
    return Contents(
        session,
        needs_you=_section(runs.filter(Q(pk__in=waiting) | Q(pk__in=failed) | Q(pk__in=stuck)), limit),
        sent=_section(during.filter(Exists(sent)).order_by("-created_at"), limit),
        unanswered=_section(unanswered.among(until_then).order_by("-created_at"), limit),
        handed_over=_section(during.filter(Exists(handed)), limit),
        blocked=during.filter(outcome=Outcome.BLOCKED).count(),
        blind_periods=list(BlindPeriod.objects.during(session)),
        undelivered=stuck,
    )


def waiting_by_session(listed: Iterable[Session]) -> dict[int, int]:
    queued = Action.objects.filter(state=Action.State.QUEUED, run__session__in=listed)
    return dict(queued.order_by().values_list("run__session").annotate(Count("pk")))


def close(session: Session, run_ids: Iterable[int], *, by: str) -> None:
    with write():
        found = list(_up_to_end_of(session).filter(pk__in=run_ids).values_list("pk", flat=True))
        waited = unanswered.answerable().filter(pk__in=found, created_at__gt=timezone.now() - unanswered.STILL_WANTED)
        # One word for each asker in a thread, under their last question.
        for pk in {(run.thread_id, run.message.actor): run.pk for run in waited.order_by("pk")}.values():
            outbox.publish("question.dismissed", run=pk)
        Closure.objects.bulk_create([Closure(run_id=pk, by=by) for pk in found], ignore_conflicts=True)
        handoffs.close(found)
        for pk in found:
            outbox.publish("question.closed", run=pk)
        audit.record(by, "closed items of", session, runs=found)
        live.announce()


def announce_ended() -> None:
    now = timezone.now()
    ended = Q(stopped_at__gt=F("starts_at")) | Q(stopped_at=None, ends_at__lte=now)
    recent = playground.real_sessions().filter(ended, ends_at__gt=now - ANNOUNCED_WITHIN, brief=None)
    for session in recent:
        _announce(session)


def _announce(session: Session) -> None:
    """Tell whoever was away that the brief is ready. The message holds only counts and a link."""
    recipients = _recipients(session)
    text = _summary(compile_for(session, 99)) if recipients else ""
    with write(durable=True):
        if Brief.objects.get_or_create(session=session)[1]:
            link = admin_link("Open the brief", "admin:review_brief_change", session.pk)
            for actor in recipients:
                delivery.post_note(delivery.direct(session.workspace, actor), text, links=[link])
            live.announce()


def _recipients(session: Session) -> list[str]:
    if session.away_actor:
        return [session.away_actor]
    people = User.objects.filter(Q(sessions_to_review=session) | Q(username=session.started_by), is_active=True)
    accounts = ChatAccount.objects.filter(workspace=session.workspace, user__in=people)
    return list(accounts.values_list("actor", flat=True))


def _summary(brief: Contents) -> str:
    lines = [
        "Welcome back. Here is what happened while I covered for you.\n",
        f"- Waiting for you: **{brief.needs_you}**",
        f"- Replies sent: **{brief.sent}**",
        f"- Unanswered: **{brief.unanswered}**",
    ]
    if brief.handed_over.runs:
        taken = sum(1 for run in brief.handed_over.runs if run.handoff and run.handoff.state == Handoff.State.TAKEN)
        lines.append(f"- Handed to teammates: **{brief.handed_over}**, of which they took **{taken}**")
    if brief.blocked:
        lines.append(f"- Blocked by Murphy: **{brief.blocked}**")
    if periods := brief.blind_periods:
        lines.append(f"- Times that I could not see the channels: **{len(periods)}**")
    return "\n".join(lines)


def _up_to_end_of(session: Session) -> QuerySet[Run]:
    """The runs in a session's channels until its end. Where sessions overlap, a run is in the brief of each."""
    channels = Channel.objects.filter(workspace=session.workspace, key__in=sessions.channels_of(session))
    in_its_channels = Q(thread__channel__in=list(channels.values_list("pk", flat=True)), created_at__lt=session.end)
    return playground.real_runs(Run.objects.filter(Q(session=session) | in_its_channels))


def _section(runs: QuerySet[Run], limit: int) -> BriefSection:
    ids = list(runs.values_list("pk", flat=True)[: limit + 1])
    shown = Run.objects.filter(pk__in=ids[:limit]).select_related("message", "thread__channel", "action")
    shown = shown.prefetch_related("handoffs__teammate")
    return BriefSection(
        name_askers(shown.defer("case", "retrieved", "action__citations").order_by("pk")), len(ids) > limit
    )
