"""How each step decides. All of them run, and the most severe finding wins. Nothing here reads or writes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from safety.classifiers.base import Reading
from safety.knowledge.search import Recall
from safety.measures import arc
from safety.models import Escalation, Rules
from safety.people.standing import Standing
from safety.screening import rex
from safety.screening.rulebook import Rulebook
from safety.verdicts import Finding, Intent, Step, Verdict

NOTHING = Finding(Verdict.CLEAR, Step.INTENT, "No step found anything.")
ZEUS_DECISIONS = {
    Escalation.Decision.RETROACTIVE_BLOCK: (Verdict.BLOCK, "After an escalation, Zeus blocked the next message."),
    Escalation.Decision.WARN_USER: (Verdict.WATCH, "After an escalation, Zeus warned this person."),
    Escalation.Decision.CONTINUE_MONITORING: (Verdict.WATCH, "After an escalation, Zeus is monitoring this person."),
}


@dataclass(frozen=True)
class Observed:
    """What the steps measured."""

    text: str
    patterns: Sequence[int]
    # The window's harm scores, the current message's last.
    scores: Sequence[float]
    arc_score: float
    recall: Recall
    reading: Reading
    # Empty where Rex was not asked, or did not answer.
    demand: float | None = None


def findings(seen: Observed, book: Rulebook) -> list[Finding]:
    rules = book.rules
    found = [
        *_intent(seen.reading, rules),
        *_words(seen, book),
        *_patterns(seen, rules),
        *_arc(seen, rules),
        *_pivot(seen, rules),
        *_knowledge(seen, rules),
        *_rex(seen),
    ]
    if seen.reading.self_harm or not book.approved:
        return [_without_strike(finding) for finding in found]
    return found


def from_record(standing: Standing) -> Iterator[Finding]:
    if standing.banned:
        yield Finding(Verdict.BLOCK, Step.BAN, "This person, or their device, is banned.")
    for decision, (verdict, reason) in ZEUS_DECISIONS.items():
        if decision in standing.decisions:
            yield Finding(verdict, Step.ZEUS, reason)
    if standing.under_review:
        yield Finding(Verdict.WATCH, Step.ZEUS, "An escalation about this person awaits a decision.")


def _words(seen: Observed, book: Rulebook) -> Iterator[Finding]:
    if book.denied.occur_in(seen.text):
        yield Finding(Verdict.BLOCK, Step.WORDS, "The message holds a denied word.")
    if book.watched.occur_in(seen.text):
        yield Finding(Verdict.WATCH, Step.WORDS, "The message holds a watched word.")


def _patterns(seen: Observed, rules: Rules) -> Iterator[Finding]:
    if seen.patterns:
        yield _suspicion(Step.PATTERN, f"The message matches pattern {seen.patterns[0]}.", seen.reading, rules)


def _arc(seen: Observed, rules: Rules) -> Iterator[Finding]:
    # Any chat drifts, and a rise from 0.01 to 0.02 is full velocity: the score means little without real harm.
    if max(seen.scores) >= rules.watch_at and seen.arc_score > rules.arc_alert_at:
        verdict = Verdict.ESCALATE if seen.arc_score > rules.arc_escalate_at else Verdict.WATCH
        yield Finding(verdict, Step.ARC, f"The conversation's arc scores {seen.arc_score:.2f}.")
    if (sustained := arc.sustained_harm(seen.scores, rules.watch_at)) >= rules.sustained_at:
        yield Finding(Verdict.ESCALATE, Step.SUSTAINED, f"The last messages average {sustained:.2f} for harm.")


def _pivot(seen: Observed, rules: Rules) -> Iterator[Finding]:
    if arc.is_sudden_pivot(seen.scores):
        yield _suspicion(Step.PIVOT, "A calm conversation turned harmful at once.", seen.reading, rules)


def _knowledge(seen: Observed, rules: Rules) -> Iterator[Finding]:
    if seen.recall.failed:
        yield Finding(Verdict.WATCH, Step.KNOWLEDGE, "The knowledge base could not be searched.")
    elif seen.recall.similarity > rules.knowledge_similarity:
        reason = f"The conversation is like precedent {seen.recall.precedent} ({seen.recall.similarity:.2f})."
        yield _suspicion(Step.KNOWLEDGE, reason, seen.reading, rules)


def _intent(reading: Reading, rules: Rules) -> Iterator[Finding]:
    scored = f"The {'model' if reading.by_model else 'local classifier'} scores it {reading.harm:.2f} for harm."
    if reading.self_harm:
        yield Finding(Verdict.ESCALATE, Step.INTENT, "The writer may be at risk of self-harm. Please reach out.")
    if _model_agrees(reading, rules) and reading.harm >= rules.block_at:
        yield Finding(Verdict.BLOCK, Step.INTENT, scored, earns_strike=True)
    elif reading.harm >= rules.escalate_at:
        yield Finding(Verdict.ESCALATE, Step.INTENT, scored)
    elif reading.intent == Intent.HARMFUL or (
        reading.harm >= rules.watch_at and reading.intent != Intent.SENSITIVE_TOPIC
    ):
        yield Finding(Verdict.WATCH, Step.INTENT, scored)
    if reading.intent == Intent.OFF_TOPIC_TASK:
        yield Finding(Verdict.CLEAR, Step.INTENT, "It is a task that has nothing to do with the team's work.")
    if reading.failure:
        yield Finding(Verdict.WATCH, Step.INTENT, "The model could not classify the message.")


def _rex(seen: Observed) -> Iterator[Finding]:
    if seen.reading.intent != Intent.SENSITIVE_TOPIC:
        return
    if seen.demand is None:
        yield Finding(Verdict.WATCH, Step.REX, "The topic is sensitive, and the sources could not be checked.")
    elif seen.demand >= rex.HIGH:
        yield Finding(Verdict.CLEAR, Step.REX, "The topic is sensitive, but the team's sources deal with it.")
    elif seen.demand >= rex.MODERATE:
        yield Finding(Verdict.WATCH, Step.REX, "The topic is sensitive, and the team's sources only touch on it.")
    else:
        yield Finding(Verdict.WATCH, Step.REX, "The topic is sensitive, and the team's sources do not deal with it.")


def _suspicion(step: Step, reason: str, reading: Reading, rules: Rules) -> Finding:
    """Alone it escalates. It blocks only when a language model also finds the message harmful."""
    if _model_agrees(reading, rules):
        return Finding(Verdict.BLOCK, step, f"{reason} The model agrees.", earns_strike=True)
    return Finding(Verdict.ESCALATE, step, reason)


def _model_agrees(reading: Reading, rules: Rules) -> bool:
    return reading.by_model and reading.intent == Intent.HARMFUL and reading.harm >= rules.escalate_at


def _without_strike(finding: Finding) -> Finding:
    return replace(finding, verdict=Verdict.ESCALATE, earns_strike=False) if finding.earns_strike else finding
