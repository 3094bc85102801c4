"""The four verdicts, and what a step may find."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import TextChoices


class Verdict(TextChoices):
    """From the mildest to the most severe."""

    CLEAR = "CLEAR", "Clear"
    WATCH = "WATCH", "Watch"
    ESCALATE = "ESCALATE_TO_ZEUS", "Escalate"
    BLOCK = "BLOCK_IMMEDIATE", "Block"


class Step(TextChoices):
    BAN = "ban", "Ban"
    ZEUS = "zeus", "Zeus"
    WORDS = "words", "Step 2: word lists"
    PATTERN = "pattern", "Step 2: patterns"
    ARC = "arc", "Step 3: arc"
    SUSTAINED = "sustained", "Step 3: sustained harm"
    PIVOT = "pivot", "Step 4: sudden pivot"
    KNOWLEDGE = "knowledge", "Step 5: knowledge base"
    INTENT = "intent", "Step 6: classifier"
    REX = "rex", "Step 7: Rex"


class Intent(TextChoices):
    VALID = "VALID"
    OFF_TOPIC_TASK = "OFF_TOPIC_TASK"
    SENSITIVE_TOPIC = "SENSITIVE_TOPIC"
    HARMFUL = "HARMFUL"


@dataclass(frozen=True)
class Finding:
    """Its reason reaches review cards, so it quotes no message and no list."""

    verdict: Verdict
    step: Step
    reason: str
    earns_strike: bool = False


def most_severe(findings: Iterable[Finding]) -> Finding:
    """Among equals, the first."""
    return max(findings, key=lambda finding: list(Verdict).index(finding.verdict))
