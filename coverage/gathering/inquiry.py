from dataclasses import dataclass, field

from coverage.gathering.question import Extras
from coverage.models import Message, Run
from coverage.policy.profiles import Policy
from coverage.runs.timeline import Timeline
from integrations.runtime.runtime import Runtime
from integrations.sources.base import Place


@dataclass(frozen=True)
class Inquiry:
    """A question, with the snapshot that every step of its run works from."""

    run: Run
    # The run's message, after any of the asker's that it supersedes. Or the message that it points at.
    question: str
    # The newest other messages of the thread, oldest first.
    history: list[Message]
    place: Place
    policy: Policy
    runtime: Runtime
    timeline: Timeline
    extras: Extras = field(default_factory=Extras)
