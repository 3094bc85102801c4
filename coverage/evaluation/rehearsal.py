"""What Murph would do with a question. Nothing is posted, queued or held against anyone."""

from collections.abc import Sequence
from dataclasses import dataclass

from coverage.gathering.inquiry import Inquiry
from coverage.loop import loop
from coverage.loop.acting import Proposal
from coverage.models import Channel, Message, Run, RunEvent, Thread
from coverage.policy.profiles import Policy
from coverage.runs.timeline import Timeline
from integrations.channels.base import MAX_MESSAGE_CHARACTERS
from integrations.db.database import write
from integrations.errors import MurphError
from integrations.providers import spend
from integrations.runtime import runtime
from integrations.sources.base import Place
from integrations.text.words import storable

ASKER = "asker"


@dataclass(frozen=True)
class Rehearsal:
    proposal: Proposal
    events: list[RunEvent]
    # US dollars.
    cost: float


def rehearse(question: str, policy: Policy, place: Place, thread: Sequence[str] = ()) -> Rehearsal:
    """`thread` is what the asker wrote before. Calls to a model are real, so they enter the spend ledger."""
    if not (question := storable(question).strip()):
        raise MurphError("The question is empty.")
    if len(question) > MAX_MESSAGE_CHARACTERS:
        raise MurphError(f"A question may have {MAX_MESSAGE_CHARACTERS:,} characters at most.")
    channel = Channel.objects.filter(workspace=place.workspace, key=place.channel).first()
    channel = channel or Channel(workspace=place.workspace, key=place.channel, audience=place.audience)
    within = Thread(channel=channel, whole=True)
    *history, message = (
        Message(channel=channel, thread=within, key=str(number), actor=ASKER, text=storable(text))
        for number, text in enumerate([*thread[-loop.HISTORY :], question])
    )
    run, timeline = Run(message=message, thread=within), Timeline(0)
    try:
        proposal = loop.consider(Inquiry(run, question, history, place, policy, runtime.current().pinned(), timeline))
    finally:
        with write():
            spend.record(timeline.usages)
    return Rehearsal(proposal, timeline.events, spend.total(timeline.usages))
