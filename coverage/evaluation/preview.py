"""What a profile would do with a sample message, gate by gate. Nothing is posted or queued."""

from dataclasses import dataclass

from django.db.models import Q

from coverage.evaluation.rehearsal import rehearse
from coverage.models import Channel, Citation, Gate, Outcome, Profile
from coverage.policy.case import Case
from coverage.policy.gates import GATES, Ruling, decide
from coverage.policy.profiles import Policy
from coverage.sessions.web_channel import WORKSPACE
from integrations.channels.base import Audience
from integrations.sources.base import Place

NOT_ASKED = "Not asked: only a model's draft that would be sent gets one."


@dataclass(frozen=True)
class GateAnswer:
    gate: Gate
    # None where the gate has no objection.
    outcome: Outcome | None
    reason: str
    decides: bool


@dataclass(frozen=True)
class Preview:
    ruling: Ruling
    gates: list[GateAnswer]
    case: Case
    citations: list[Citation]


def preview(
    profile: Profile, message: str, *, channel: str = "", workspace: str = WORKSPACE, external: bool = False
) -> Preview:
    """What each gate says of a message. `channel` is an id, or the name of one that Murph has seen."""
    policy, channel = Policy.of(profile), channel.removeprefix("#")
    known = Channel.objects.filter(Q(key=channel) | Q(name=channel), workspace=workspace).first() if channel else None
    external = external or bool(known and known.audience == Audience.EXTERNAL)
    place = Place(workspace, known.key if known else channel, Audience.EXTERNAL if external else Audience.TEAM)
    proposal = rehearse(message, policy, place).proposal
    case = proposal.case.model_copy(update={"channel": (place.channel, known.name if known else "")})
    answers: list[GateAnswer] = []
    for gate, check in GATES.items():
        if ruling := check(case, policy):
            answers.append(GateAnswer(gate, ruling.outcome, ruling.reason, not any(each.decides for each in answers)))
        else:
            unasked = gate == Gate.SECOND_LOOK and not case.second_look
            answers.append(GateAnswer(gate, None, NOT_ASKED if unasked else "", decides=False))
    return Preview(decide(case, policy), answers, case, proposal.citations)
