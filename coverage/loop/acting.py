"""Step 8: the decision, the action and its post commit together."""

from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

from django.db.models import QuerySet

from coverage.delivery import delivery
from coverage.delivery.recheck import is_gone
from coverage.loop import screening
from coverage.models import Action, ActionKind, Citation, Gate, Outcome, Run, Thread, WayIn
from coverage.policy.case import Case
from coverage.policy.gates import Ruling
from coverage.runs import outcomes, superseding
from coverage.runs.outcomes import GONE, SUPERSEDED
from coverage.runs.run_policy import is_dry_run
from coverage.runs.timeline import Timeline, note
from integrations.db.database import write
from integrations.db.prepared import insert, prepared
from integrations.jobs import outbox
from integrations.jobs.jobs import Lease
from integrations.providers import spend
from integrations.text.language import answering
from integrations.text.secrets import mask
from safety.people import notices

STATES = {Outcome.SENT: Action.State.RELEASED, Outcome.QUEUED: Action.State.QUEUED}


@dataclass(frozen=True)
class Proposal:
    case: Case
    ruling: Ruling
    citations: list[Citation] = field(default_factory=list)
    retrieved: list[dict[str, str]] = field(default_factory=list)
    internal: bool = False
    suggested: list[dict[str, object]] = field(default_factory=list)


def act(lease: Lease[Run], proposal: Proposal, timeline: Timeline) -> None:
    run, case, ruling = lease.job, proposal.case, proposal.ruling
    with write():
        # Intake takes the same lock, so no message slips in between this look and the commit.
        if _locked_revision(run.thread_id) != [run.thread.revision]:
            run.refresh_from_db(fields=["superseded_by", "message"])
        if run.superseded_by_id and not case.safety.stops_drafting:
            ruling = SUPERSEDED
        elif is_gone(run) and (ruling.outcome in STATES or ruling.gate == Gate.NO_ANSWER) and not case.safety.hold:
            ruling = GONE
        timeline.note("decided", outcome=ruling.outcome, gate=ruling.gate, reason=ruling.reason)
        lease.finish(
            verdict=case.safety.verdict,
            retrieved=proposal.retrieved,
            suggested=proposal.suggested if ruling is proposal.ruling else [],
            case=case.model_dump(mode="json"),
            **record(run, timeline),
        )
        _store_action(run, proposal, ruling)
        _give_notice(run, case.safety.notice)
        if case.safety.stops_drafting:
            superseding.give_back(run)
        if not ruling.sends:
            outcomes.end(run, ruling)
        elif case.urgent:
            outbox.publish("run.urgent", run=run.pk)


def account(lease: Lease[Run], timeline: Timeline) -> None:
    """Keep the events and the spend of an attempt that failed."""
    with write():
        lease.update(**record(lease.job, timeline))


def fail(lease: Lease[Run], error: str) -> None:
    with write():
        lease.finish()
        note(lease.job.pk, "failed")
        # Murphy already counts a warning as given.
        _give_notice(lease.job, screening.notice_of(lease.job))
        outcomes.end(lease.job, outcomes.failure(mask(error)))


def record(run: Run, timeline: Timeline) -> dict[str, Any]:
    """Store the timeline, and return the run's new totals."""
    timeline.save()
    spend.record(usages := list(timeline.usages))
    return {
        "input_tokens": run.input_tokens + sum(usage.input_tokens for usage in usages),
        "output_tokens": run.output_tokens + sum(usage.output_tokens for usage in usages),
        "cost": run.cost + spend.total(usages),
    }


def draft_of(run: Run, proposal: Proposal) -> dict[str, Any]:
    """The fields of an action that hold its draft."""
    case = proposal.case
    has_draft = case.kind != ActionKind.ABSTAIN and not case.safety.stops_drafting
    return {
        "kind": case.kind if has_draft else ActionKind.ABSTAIN,
        "text": case.text if has_draft else "",
        "citations": proposal.citations if has_draft else [],
        "internal": proposal.internal,
        "thread_revision": run.thread.revision,
    }


@prepared
def _locked_revision(thread_id: int) -> QuerySet[Thread, int]:
    return Thread.objects.select_for_update(no_key=True).filter(pk=thread_id).values_list("revision", flat=True)


def _give_notice(run: Run, notice: str) -> None:
    if notice and run.way_in != WayIn.OVERHEARD and not is_dry_run(run):
        once = f"notice:{run.pk}:{crc32(notice.encode())}"
        with answering(run.message.text):
            delivery.post_note(run.thread, notices.translated(notice), private_to=run.message.actor, once=once)


def _store_action(run: Run, proposal: Proposal, ruling: Ruling) -> None:
    state = STATES.get(ruling.outcome, Action.State.WITHHELD)
    action = insert(Action(run=run, state=state, reason=ruling.reason, **draft_of(run, proposal)))
    if ruling.sends:
        delivery.post_action(action)
    elif action.state == Action.State.QUEUED:
        outbox.publish("action.queued", action=action.pk)
