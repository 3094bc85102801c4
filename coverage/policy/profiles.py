"""From stored profiles to the policy that is in force for a channel."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from coverage.models import Mode, Profile, Session
from integrations import runtime
from integrations.errors import NotFound
from integrations.host.files import Strict, parse_yaml, read_text, suggest, validate
from integrations.plugins.registry import registered

logger = logging.getLogger(__name__)


class ProfileFile(Strict):
    description: str = ""
    mode: Mode = Mode.MANUAL_REVIEW
    blocked_topics: list[str] = []
    queued_topics: list[str] = []
    confidence_floor: float = Field(default=0.7, ge=0, le=1)
    notes: str = ""


@dataclass(frozen=True)
class Policy:
    mode: Mode
    blocked_topics: frozenset[str] = frozenset()
    queued_topics: frozenset[str] = frozenset()
    confidence_floor: float = 0
    notes: str = ""

    @classmethod
    def of(cls, profile: Profile) -> "Policy":
        topics = frozenset(profile.blocked_topics), frozenset(profile.queued_topics)
        return cls(Mode(profile.mode), *topics, profile.confidence_floor, profile.notes)

    def and_also(self, other: "Policy") -> "Policy":
        """As strict as both."""
        return Policy(
            mode=min(self.mode, other.mode, key=list(Mode).index),
            blocked_topics=self.blocked_topics | other.blocked_topics,
            queued_topics=self.queued_topics | other.queued_topics,
            confidence_floor=max(self.confidence_floor, other.confidence_floor),
            notes="\n".join(dict.fromkeys(filter(None, [self.notes, other.notes]))),
        )


def policy_for(sessions: Sequence[Session]) -> Policy:
    policy = Policy(Mode.AUTO_SEND_LOW_RISK)
    for session in sessions:
        policy = policy.and_also(Policy.of(session.profile) if session.profile else _configured())
        if session.mode:
            policy = policy.and_also(Policy(Mode(session.mode)))
    return policy


def named(name: str) -> Profile:
    if profile := Profile.objects.filter(name=name).first():
        return profile
    names = list(Profile.objects.values_list("name", flat=True))
    raise NotFound(f"There is no policy profile named '{name}'. {suggest(name, names)}")


def install_registered() -> None:
    """Add the shipped profiles that are missing. One that an operator has edited stays as it is."""
    stored = set(Profile.objects.values_list("name", flat=True))
    for name, path in registered("register_profiles").items():
        if name not in stored:
            fields = validate(ProfileFile, parse_yaml(read_text(path), path.name), path.name)
            Profile.objects.get_or_create(name=name, defaults=fields.model_dump())


def _configured() -> Policy:
    try:
        return Policy.of(named(runtime.current().config.policy.profile))
    except NotFound as error:
        logger.error("Reviewing every reply, because of policy.profile in config.yaml. %s", error)
        return Policy(Mode.MANUAL_REVIEW)
