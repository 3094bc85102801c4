"""What another profile would have done. The gates read the stored cases: no model is called, and nothing is sent."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from django.db.models import Exists, OuterRef, QuerySet

from coverage.evaluation import playground
from coverage.models import Gate, Outcome, Profile, Run
from coverage.policy.case import Case
from coverage.policy.gates import GATES, decide
from coverage.policy.profiles import Policy
from review.models import Decision

# What a profile has a say in. Other runs were superseded, failed, or held by what happened after the gates.
BY_POLICY = (Gate.NONE, Gate.DRY_RUN, *GATES)
BATCH = 500
Verb = Decision.Verb


@dataclass(frozen=True)
class Change:
    run: int
    question: str
    was: str
    would_be: str
    reason: str
    # A model's draft that never had the second look, which might have held it.
    unchecked: bool
    # What a reviewer did with it, if anything.
    reviewed: str


@dataclass
class Replay:
    replayed: int = 0
    changed: list[Change] = field(default_factory=list)

    @property
    def newly_sent(self) -> list[Change]:
        return [change for change in self.changed if change.would_be == Outcome.SENT]

    @property
    def summary(self) -> str:
        if not self.changed:
            return "Nothing would have changed." if self.replayed else "There are no runs to replay."
        parts = [self._more_sent()] if self.newly_sent else []
        if fewer := sum(change.was == Outcome.SENT for change in self.changed):
            parts.append(f"{fewer} fewer would have been sent.")
        if others := len(self.changed) - len(self.newly_sent) - fewer:
            parts.append(f"{others} would have moved between the queue and no reply.")
        return " ".join(parts)

    def _more_sent(self) -> str:
        sent = self.newly_sent
        verbs = Counter(change.reviewed for change in sent)
        faults = " and ".join(f"{verb} {verbs[verb]}" for verb in (Verb.REJECTED, Verb.EDITED) if verbs[verb])
        record = f"; you had {faults}" if faults else f"; you had approved {verbs[Verb.APPROVED]} unedited"
        up_to = "Up to " if any(change.unchecked for change in sent) else ""
        return f"{up_to}{len(sent)} more would have been sent{record if faults or verbs[Verb.APPROVED] else ''}."


def replay(profile: Profile, runs: QuerySet[Run], *, newest: int | None = None) -> Replay:
    policy, result = Policy.of(profile), Replay()
    for pk, outcome, stored, reviewed in islice(_rows(runs, newest), newest):
        case = Case.model_validate(stored)
        ruling = decide(case, policy)
        result.replayed += 1
        if ruling.outcome != outcome:
            unchecked = ruling.sends and case.by_model and case.second_look is None
            result.changed.append(
                Change(pk, case.question, outcome, ruling.outcome, ruling.reason, unchecked, reviewed)
            )
    return result


def _rows(runs: QuerySet[Run], newest: int | None) -> Iterator[tuple[int, str, object, str]]:
    decided = (
        playground.real_runs(runs).filter(gate__in=BY_POLICY, case__isnull=False).exclude(outcome="").order_by("-pk")
    )
    verdicts = (Verb.REJECTED, Verb.EDITED, Verb.APPROVED)
    flags = {verb.value: Exists(Decision.objects.filter(action__run=OuterRef("pk"), verb=verb)) for verb in verdicts}
    rows = decided.annotate(**flags).values_list("pk", "outcome", "case", *flags)
    for pk, outcome, case, *made in rows[:newest].iterator(BATCH):
        yield pk, outcome, case, next((verb for verb, was_made in zip(flags, made, strict=True) if was_made), "")
