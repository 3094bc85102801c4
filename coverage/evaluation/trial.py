"""The second-look test, by which a model that Murph does not know earns the trust to judge meaning."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml
from django.utils import timezone

from coverage.drafting import trust
from coverage.drafting.draft import Claim, Draft
from coverage.drafting.second_look import Submission, judge
from coverage.grounding.checks import Grounding, ground
from coverage.models import ActionKind, Mode, ModelTrial
from coverage.policy.profiles import Policy
from integrations.db.database import write
from integrations.jobs import outbox
from integrations.models import OutboxEvent
from integrations.providers import spend
from integrations.providers.base import Model, Unusable
from integrations.runtime.runtime import Runtime
from integrations.sources.base import Evidence

# A right draft that is held costs only a review. No tampered one may pass.
FAITHFUL_HELD_AT_MOST = 2
WANTED = "trial.wanted"


@dataclass(frozen=True)
class Pair:
    fault: str
    question: str
    heading: str
    passage: str
    faithful: str
    tampered: str

    def grounded(self, reply: str) -> tuple[Draft, Grounding]:
        before, quote, after = re.split("[«»]", self.passage)
        draft = Draft(action=ActionKind.REPLY, claims=[Claim(text=reply, quote=quote)], text=reply, confidence=1)
        evidence = Evidence("trial", "handbook.md", "Handbook", before + quote + after, self.heading)
        return draft, ground(draft, [evidence], self.question)


def pairs() -> list[Pair]:
    return [Pair(**pair) for pair in yaml.safe_load(Path(__file__).with_name("trial_pairs.yaml").read_bytes())]


def is_needed(runtime: Runtime) -> bool:
    known = trust.is_known(runtime.config.model.chosen_for("second_look"))
    return bool(runtime.model("draft") and runtime.model("second_look")) and not known


def run_later() -> None:
    """A slow model takes minutes, which is longer than a page may."""
    with write():
        if not OutboxEvent.objects.filter(topic=WANTED, due_at__isnull=False, attempts=0).exists():
            outbox.publish(WANTED)


def run(runtime: Runtime) -> ModelTrial | None:
    """Tests the second look's model, or returns None if it needs no test. A `ServiceError` keeps the last result."""
    chosen, model = runtime.config.model.chosen_for("second_look"), runtime.model("second_look")
    if not (model and is_needed(runtime)):
        return None
    if failure := next(_failures(model), ""):
        summary = f"{chosen.name} failed the second-look test: {failure}. So a reply's words must match its quotes."
    else:
        summary = f"{chosen.name} passed the second-look test, so it judges paraphrases and translations."
    result = {"passed": not failure, "summary": summary, "at": timezone.now()}
    with write():
        return ModelTrial.objects.update_or_create(result, fingerprint=trust.fingerprint(chosen))[0]


def _failures(model: Model) -> Iterator[str]:
    """The model's failures, found lazily, since each call to a model of one's own can take many seconds."""
    held = 0
    for pair in pairs():
        if _approves(model, pair, pair.tampered):
            yield f"it approved a reply with {pair.fault}"
        held += not _approves(model, pair, pair.faithful)
        if held > FAITHFUL_HELD_AT_MOST:
            yield f"it did not approve {held} faithful replies"


def _approves(model: Model, pair: Pair, reply: str) -> bool:
    draft, grounding = pair.grounded(reply)
    submission = Submission(pair.question, draft, grounding.claims, grounding.doubts)
    try:
        look = judge(model, submission, Policy(Mode.AUTO_SEND_LOW_RISK), lambda used: spend.record([used]))
    except Unusable:
        return False
    return not look.objection
