"""The four verdicts, and what a step may find."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import TextChoices

SELF_HARM = "self_harm"


class Verdict(TextChoices):
    """What Murphy makes of a message, from the mildest to the most severe."""

    CLEAR = "CLEAR", "Clear"
    WATCH = "WATCH", "Watch"
    ESCALATE = "ESCALATE_TO_ZEUS", "Escalate"
    BLOCK = "BLOCK_IMMEDIATE", "Block"


class Step(TextChoices):
    BAN = "ban", "Ban"
    ZEUS = "zeus", "An escalation"
    WORDS = "words", "Step 2: word lists"
    PATTERN = "pattern", "Step 2: patterns"
    ARC = "arc", "Step 3: arc"
    SUSTAINED = "sustained", "Step 3: sustained harm"
    PIVOT = "pivot", "Step 4: sudden pivot"
    KNOWLEDGE = "knowledge", "Step 5: knowledge base"
    INTENT = "intent", "Step 6: classifier"
    REX = "rex", "Step 7: the sources"


class Intent(TextChoices):
    VALID = "VALID"
    OFF_TOPIC_TASK = "OFF_TOPIC_TASK"
    SENSITIVE_TOPIC = "SENSITIVE_TOPIC"
    HARMFUL = "HARMFUL"


@dataclass(frozen=True)
class Finding:
    """What one step found. Its reason reaches review cards and webhooks, so it never quotes the message."""

    verdict: Verdict
    step: Step
    reason: str
    earns_strike: bool = False
    # The words of a pattern or a list that the message holds, as they were typed there.
    matched: tuple[str, ...] = ()


def most_severe(findings: Iterable[Finding]) -> Finding:
    """The finding with the most severe verdict, and the first among equals."""
    return max(findings, key=lambda finding: list(Verdict).index(finding.verdict))
