from datetime import datetime

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema
from pydantic import BaseModel, Field

from coverage.models import Handoff, Run, Session
from coverage.policy import profiles
from murph_site.api.auth import Needs
from murph_site.api.fields import Body, Key
from murph_site.models import Scope
from review import briefs
from review.learning import replay

router = Router(tags=["reviews"], auth=Needs(Scope.REVIEW, Scope.READ))

ENTRIES = 1000


class Entry(BaseModel):
    run: int
    channel: str
    asked_at: datetime
    question: str
    text: str = Field(description="The draft, or the reply that was sent.")
    reason: str
    carried_over: bool
    handed_to: str | None = Field(description="The teammate who has it, or who took it.")
    handoff: Handoff.State | None


class BlindPeriodOut(BaseModel):
    started_at: datetime
    ended_at: datetime
    cause: str
    recovered: int


class BriefOut(BaseModel):
    needs_you: list[Entry]
    sent: list[Entry]
    unanswered: list[Entry]
    handed_over: list[Entry]
    truncated: bool = Field(description=f"A list holds only its newest {ENTRIES:,} entries.")
    blocked: int
    blind_periods: list[BlindPeriodOut]


class ReplayIn(Body):
    profile: Key
    session: int


class ChangeOut(Schema):
    run: int
    was: str
    would_be: str
    reason: str
    unchecked: bool = Field(description="The draft never had the second look, which might have held it.")
    reviewed: str = Field(description="approved, edited, rejected or empty.")


class ReplayOut(Schema):
    summary: str
    replayed: int
    changed: list[ChangeOut]


@router.get("/handover", response=BriefOut)
def get_brief(request: HttpRequest, session: int) -> BriefOut:
    brief = briefs.compile_for(get_object_or_404(Session, pk=session), ENTRIES)
    sections = {
        "needs_you": brief.needs_you,
        "sent": brief.sent,
        "unanswered": brief.unanswered,
        "handed_over": brief.handed_over,
    }
    return BriefOut(
        **{name: [_entry(run, brief) for run in section.runs] for name, section in sections.items()},
        truncated=any(section.cut for section in sections.values()),
        blocked=brief.blocked,
        blind_periods=[BlindPeriodOut.model_validate(each, from_attributes=True) for each in brief.blind_periods],
    )


@router.post("/policy/replay", response=ReplayOut)
def replay_policy(request: HttpRequest, body: ReplayIn) -> replay.Replay:
    return replay.replay(profiles.named(body.profile), get_object_or_404(Session, pk=body.session).runs.all())


def _entry(run: Run, brief: briefs.Contents) -> Entry:
    action, handoff = getattr(run, "action", None), run.handoff
    return Entry(
        run=run.pk,
        channel=run.thread.channel.key,
        asked_at=run.created_at,
        question=run.message.text,
        text=action.text if action else "",
        reason=str(brief.undelivered.get(run.pk) or (action or run).reason),
        handed_to=run.handed_to,
        handoff=Handoff.State(handoff.state) if handoff else None,
        carried_over=run.created_at < brief.session.starts_at,
    )
