"""The last look before an action is posted. The world may have moved since it was drafted or approved."""

from datetime import timedelta

from django.utils import timezone

from coverage.delivery import audience
from coverage.gathering.gathering import THREAD
from coverage.grounding import rereading
from coverage.intake import addressing, platform_state
from coverage.models import Action, Gate, Outcome, Run, Session
from coverage.policy.case import Case
from coverage.policy.gates import DISPUTED, Ruling, decide
from coverage.policy.profiles import policy_for
from coverage.runs.outcomes import GONE, SUPERSEDED
from coverage.sessions import sessions
from coverage.sources import handover_notes
from integrations.channels.base import Platform
from integrations.runtime import runtime
from integrations.sources.base import Place

# For this long, the stored events are trusted to be the whole thread.
FRESH = timedelta(minutes=1)


def needs_reread(action: Action) -> bool:
    run = action.run
    return bool(action.approved_by) or run.attempts > 1 or timezone.now() - run.message.sent_at > FRESH


def is_gone(run: Run) -> bool:
    """Whether the question was deleted. Deleting an afterthought leaves the question that it joined."""
    return run.message.deleted and not run.supersedes.filter(gate=SUPERSEDED.gate, message__deleted=False).exists()


def objection(action: Action, platform: Platform) -> Ruling | None:
    run = action.run
    if is_gone(run):
        return GONE
    provenance = audience.Provenance.of_action(action)
    if ruling := audience.objection(provenance, run.thread.channel, platform, afresh=needs_reread(action)):
        return ruling
    if run.superseded_by_id and not action.approved_by:
        return SUPERSEDED
    if run.thread.revision != action.thread_revision:
        return Ruling(Outcome.QUEUED, "Someone wrote or edited in the thread before the reply went out.", Gate.THREAD)
    if run.thread.revision and not action.approved_by and addressing.teammates_after(run.message).exists():
        return Ruling(Outcome.QUEUED, "A teammate has already written in the thread.", Gate.TEAMMATE)
    if needs_reread(action) and (stale := rereading.reread(action, strict=True)):
        return Ruling(Outcome.QUEUED, stale, Gate.EVIDENCE)
    return None if action.approved_by else _policy_objection(action, platform)


def _policy_objection(action: Action, platform: Platform) -> Ruling | None:
    channel = action.run.thread.channel
    if not (covering := sessions.covering(channel.workspace, channel.key)):
        return Ruling(Outcome.QUEUED, "The session ended before the reply went out.", Gate.SESSION)
    if lost := _lost_source(action, covering, platform_state.place(channel, platform)):
        return Ruling(Outcome.QUEUED, f"The reply cites {lost}, which this channel may no longer use.", Gate.SOURCE)
    if needs_reread(action) and rereading.disputing(action):
        return Ruling(Outcome.QUEUED, DISPUTED, Gate.CORRECTED_PASSAGE)
    ruling = decide(Case.model_validate(action.run.case), policy_for(covering))
    return None if ruling.sends else ruling


def _lost_source(action: Action, covering: list[Session], place: Place) -> str:
    """A cited source that was removed, or a handover note that was changed, since the run read it."""
    now = runtime.current()
    allowed = {THREAD, *now.tools, *now.sources}
    for citation in action.citations:
        if citation.source not in allowed:
            return citation.source
        if citation.source == handover_notes.NAME and not handover_notes.still_says(citation.quote, covering, place):
            return "a handover note"
    return ""
