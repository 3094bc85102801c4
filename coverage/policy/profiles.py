"""From stored profiles to the policy that is in force for a channel."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce, Concat

from coverage.models import Mode, Profile, ProfileVersion, Session
from coverage.policy import library
from coverage.policy.terms import Effect, Rule
from integrations.errors import MurphError, NotFound
from integrations.host.files import suggest
from integrations.plugins.registry import Catalogue, catalogue, registered
from integrations.runtime import runtime

logger = logging.getLogger(__name__)

FALLBACK = "default"


@dataclass(frozen=True)
class Policy:
    mode: Mode
    blocked_topics: frozenset[str] = frozenset()
    queued_topics: frozenset[str] = frozenset()
    confidence_floor: float = 0
    notes: str = ""
    blocked_actions: frozenset[str] = frozenset()
    rules: tuple[Rule, ...] = ()
    holding_note: bool = True

    @classmethod
    def of(cls, profile: Profile) -> "Policy":
        return cls(
            mode=Mode(profile.mode),
            blocked_topics=frozenset(profile.blocked_topics),
            queued_topics=frozenset(profile.queued_topics),
            confidence_floor=profile.confidence_floor,
            notes=profile.notes,
            blocked_actions=frozenset(profile.blocked_actions),
            rules=tuple(map(Rule.model_validate, profile.rules)),
            holding_note=profile.holding_note,
        )

    @property
    def ruled_out_topics(self) -> frozenset[str]:
        """The topics that it blocks, outright or by a rule."""
        return self.blocked_topics.union(*(rule.topics for rule in self.rules if rule.then == Effect.ABSTAIN))

    def and_also(self, other: "Policy") -> "Policy":
        """The policy that is as strict as both."""
        return Policy(
            mode=min(self.mode, other.mode, key=list(Mode).index),
            blocked_topics=self.blocked_topics | other.blocked_topics,
            queued_topics=self.queued_topics | other.queued_topics,
            confidence_floor=max(self.confidence_floor, other.confidence_floor),
            notes="\n".join(dict.fromkeys(filter(None, [self.notes, other.notes]))),
            blocked_actions=self.blocked_actions | other.blocked_actions,
            rules=tuple(dict.fromkeys(self.rules + other.rules)),
            holding_note=self.holding_note and other.holding_note,
        )


# The stamp and the policy of each profile that this process has used, by the profile's id or its configured name.
_built: dict[int | str, tuple[str, Policy]] = {}


def with_profile_stamps(sessions: QuerySet[Session], configured: str) -> QuerySet[Session]:
    """For these sessions, `policy_for` reads a profile only after it has changed."""
    stamp = Profile.objects.annotate(whole=Concat("name", "stamp")).order_by().values("whole")
    own, usual = stamp.filter(pk=OuterRef("profile")), stamp.filter(name=configured)
    return sessions.annotate(profile_stamp=Coalesce(Subquery(own), Subquery(usual)))


def policy_for(sessions: Sequence[Session]) -> Policy:
    if not sessions:
        raise ValueError("A policy comes from sessions, and there are none.")
    policy = Policy(Mode.AUTO_SEND_LOW_RISK)
    for session in sessions:
        policy = policy.and_also(_profile_policy(session))
        if session.mode:
            policy = policy.and_also(Policy(Mode(session.mode)))
    return policy


def named(name: str) -> Profile:
    if profile := Profile.objects.filter(name=name).first():
        return profile
    if path := registered("register_profiles").get(name):
        return library.store(name, library.read(path), by=library.INSTALLER)
    raise _unknown(name)


def check_exists(name: str) -> None:
    if name not in registered("register_profiles") and not Profile.objects.filter(name=name).exists():
        raise _unknown(name)


def install_registered() -> None:
    """Add or update the profiles of Murph and its plugins. One that an operator has edited stays as it is."""
    edited = Profile.objects.filter(versions__in=ProfileVersion.objects.exclude(by=library.INSTALLER))
    kept = set(edited.values_list("name", flat=True))
    for name, path in registered("register_profiles").items():
        try:
            if name not in kept:
                library.store(name, library.read(path), by=library.INSTALLER)
        except MurphError as error:
            logger.error("The policy profile '%s' is not installed. %s", name, error)


def follow_plugins() -> None:
    """Install the profiles of plugins that have changed. It costs nothing otherwise."""
    if catalogue().plugins:
        _install_for(catalogue())


@lru_cache(maxsize=1)
def _install_for(plugins: Catalogue) -> None:
    install_registered()


def _profile_policy(session: Session) -> Policy:
    key = session.profile_id or runtime.current().config.policy.profile
    if (built := _built.get(key)) and built[0] == getattr(session, "profile_stamp", None):
        return built[1]
    try:
        profile = session.profile or named(str(key))
    except MurphError as error:
        logger.error("Reviewing every reply, because of policy.profile in config.yaml. %s", error)
        return replace(Policy.of(named(FALLBACK)), mode=Mode.MANUAL_REVIEW)
    _built[key] = built = profile.name + profile.stamp, Policy.of(profile)
    return built[1]


def _unknown(name: str) -> NotFound:
    names = list(Profile.objects.values_list("name", flat=True))
    return NotFound(f"There is no policy profile named '{name}'. {suggest(name, names)}")
