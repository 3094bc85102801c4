"""The policy for what follows a run's outcome: notes, notices, alerts and handoffs."""

from coverage.models import Mode, Run
from coverage.policy.profiles import Policy, policy_for
from coverage.sessions import sessions


def policy_of(run: Run) -> Policy:
    """The stricter of its own session's policy, and that of the sessions that cover its channel now."""
    channel = run.thread.channel
    return policy_for([run.session, *sessions.covering(channel.workspace, channel.key)])


def is_dry_run(run: Run) -> bool:
    return policy_of(run).mode == Mode.DRY_RUN
