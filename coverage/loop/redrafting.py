"""A new draft for a queued action, from its thread and the sources as they are now. It is never sent unreviewed."""

from dataclasses import replace

from django.db.models import F

from coverage.loop import acting, loop
from coverage.models import Action, Gate, Mode, Run
from coverage.policy.profiles import Policy
from coverage.runs.timeline import Timeline
from integrations.db.database import write
from integrations.jobs import jobs, outbox

# These rule a draft out. After any other gate, a person may still answer.
FINAL = (Gate.SAFETY_BLOCK, Gate.OFF_TOPIC, Gate.BLOCKED_TOPIC)


def redraft(action_id: int) -> None:
    run = Run.objects.select_related("message", "thread__channel", "session__profile").get(action=action_id)
    # An erasure moves the run's fence. Nothing that was read before it is then stored, and the desk tries again.
    lease, timeline = jobs.Lease(run), Timeline(run.pk)
    timeline.note("redrafting")
    try:
        inquiry = loop.inquire(run, timeline)
        # A person reads the result, so it needs no second look.
        proposal = loop.consider(replace(inquiry, policy=inquiry.policy.and_also(Policy(Mode.MANUAL_REVIEW))))
        timeline.note("decided", gate=proposal.ruling.gate, reason=proposal.ruling.reason)
    finally:
        with write():
            lease.update(**acting.record(run, timeline))
    _store(lease, action_id, proposal)


def _store(lease: jobs.Lease[Run], action_id: int, proposal: acting.Proposal) -> None:
    case, ruling = proposal.case, proposal.ruling
    state = Action.State.RETIRED if ruling.gate in FINAL else Action.State.QUEUED
    draft = acting.draft_of(lease.job, proposal) | {"state": state, "reason": f"Redrafted. {ruling.reason}"}
    with write():
        if Action.objects.filter(pk=action_id, state=Action.State.QUEUED).update(revision=F("revision") + 1, **draft):
            found = {"verdict": case.safety.verdict, "retrieved": proposal.retrieved}
            lease.update(case=case.model_dump(mode="json"), **found)
            outbox.publish("action.retired" if state == Action.State.RETIRED else "action.redrafted", action=action_id)
