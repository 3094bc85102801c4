"""Who should get a question next."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Max, Q
from django.utils import timezone

from coverage.intake import platform_state
from coverage.models import Channel, Handoff, Offer, Profile, Run, Teammate
from coverage.policy import topics
from coverage.policy.case import Case
from coverage.policy.profiles import Policy
from coverage.runs.run_policy import policy_of
from coverage.sessions import sessions
from coverage.sessions.scheduling.times import Window
from coverage.sessions.web_channel import WORKSPACE
from coverage.teammates import hours
from integrations.channels.base import Audience, Readers
from integrations.runtime import runtime
from integrations.text.words import words

HARASSMENT = "harassment"
# Sensitive under every profile, also one that lets Murph answer them.
PERSONAL = ("pay", "performance_reviews", "legal", HARASSMENT)
# The topic of a message that Murphy flagged.
FLAGGED = "safety"
LIFETIME = timedelta(days=14)
LOAD_SINCE = timedelta(days=1)
# Nobody is asked as they leave.
LAST_MINUTES = timedelta(minutes=2)


@dataclass(frozen=True)
class Choice:
    teammate: Teammate
    # From now if they are at work, else their next.
    shift: Window
    at_work: bool


def case_of(run: Run) -> Case:
    """A run that failed, or that Murphy stopped, never had its topics found."""
    case = Case.model_validate(run.case) if run.case else Case(question=run.message.text)
    if run.case and not case.safety.stops_drafting:
        return case
    found = topics.find(case.question, "")
    return case.model_copy(update={"topics": found.sure, "possible_topics": found.possible})


def sensitive_topics(run: Run, case: Case) -> list[str]:
    if case.safety.at_risk:  # Whatever else it mentions, this is not for their manager or for payroll.
        return [FLAGGED]
    wanted = {*PERSONAL, *policy_of(run).ruled_out_topics}
    doubtful = case.possible_topics + (case.second_look.topics if case.second_look else ())
    found = topics.among(wanted, case.topics, case.question) or topics.among(wanted, doubtful, "")
    if HARASSMENT in topics.among(wanted, case.topics + doubtful, ""):
        # Whoever handles its other topics, such as performance reviews, may be the one whom it is about.
        return [HARASSMENT]
    return found or ([FLAGGED] if case.safety.hold else [])


def is_sensitive(subject: str) -> bool:
    """Whether this subject would name a teammate for a topic that is sensitive under some profile."""
    ruled_out = (topic for profile in Profile.objects.all() for topic in Policy.of(profile).ruled_out_topics)
    return words(subject) in map(words, (*PERSONAL, FLAGGED, *ruled_out))


def is_named_for(teammate: Teammate, sensitive: list[str]) -> bool:
    subjects = [*map(words, teammate.subjects)]
    return not sensitive or any(words(topic) in subjects for topic in sensitive)


def choose(handoff: Handoff) -> Choice | None:
    """Of those at work now, the best. Else whoever starts first. It may call the platform."""
    return next((each for each in _in_order(handoff) if may_read(each.teammate, handoff.run.thread.channel)), None)


def may_read(teammate: Teammate, channel: Channel) -> bool:
    platform = runtime.current().platform(channel.workspace)
    if isinstance(platform, Readers):
        return platform.may_read(channel.workspace, channel.key, teammate.actor)
    # The web channel has no members: its integrator adds only teammates who may read it.
    return channel.workspace == WORKSPACE or platform_state.place(channel, platform).audience == Audience.TEAM


def _in_order(handoff: Handoff) -> Iterator[Choice]:
    """Hours are slow to work out, so those who rank below someone at work are passed over."""
    now, case = timezone.now(), case_of(handoff.run)
    team = _candidates(handoff, now)
    team.sort(key=lambda each: (_fit(each, case), vars(each)["load"], vars(each)["last_asked"] or 0))
    later = []
    for teammate in team:
        shifts = hours.shifts(teammate, Window(now, handoff.created_at + LIFETIME))
        if not (shift := next((each for each in shifts if each.end - each.start > LAST_MINUTES), None)):
            continue
        if shift.start <= now:
            yield Choice(teammate, shift, at_work=True)
        else:
            later.append(Choice(teammate, shift, at_work=False))
    yield from sorted(later, key=lambda each: each.shift.start)


def _candidates(handoff: Handoff, now: datetime) -> list[Teammate]:
    run, channel = handoff.run, handoff.run.thread.channel
    away = [session.away_actor for session in sessions.covering(channel.workspace, channel.key)]
    asked = Offer.objects.filter(handoff=handoff.pk).values_list("teammate", flat=True) if handoff.pk else []
    team = Teammate.objects.filter(workspace=channel.workspace, enabled=True)
    team = team.exclude(actor__in=[run.message.actor, *away]).exclude(pk__in=asked)
    recent = Q(offers__at__gt=now - LOAD_SINCE, offers__declined=False)
    loaded = team.annotate(load=Count("offers", filter=recent), last_asked=Max("offers")).order_by("pk")
    return [each for each in loaded if is_named_for(each, handoff.topics)]


def _fit(teammate: Teammate, case: Case) -> int:
    """Lower is better: someone who knows the subject, then someone who takes anything, then the rest."""
    subjects = {
        "_".join(words(each)) if "_".join(words(each)) in topics.BUILT_IN else each for each in teammate.subjects
    }
    if topics.among(subjects, case.topics, case.question):
        return 0
    return 2 if subjects else 1
