"""How each step decides. All of them run, and the most severe finding wins. Nothing here reads or writes."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace

from safety.classifiers.base import HarmReading
from safety.knowledge.search import Recall
from safety.measures import arc, normalising
from safety.models import Escalation, Rules
from safety.people.standing import Standing
from safety.screening import rex
from safety.screening.rulebook import Rulebook
from safety.verdicts import Finding, Intent, Step, Verdict

NOTHING = Finding(Verdict.CLEAR, Step.INTENT, "No step found anything.")
ZEUS_DECISIONS = {
    Escalation.Decision.RETROACTIVE_BLOCK: (Verdict.BLOCK, "An escalation ended in a block of this message."),
    Escalation.Decision.WARN_USER: (Verdict.WATCH, "An escalation ended in a warning to this person."),
    Escalation.Decision.CONTINUE_MONITORING: (Verdict.WATCH, "An escalation ended in holding this one reply."),
}


@dataclass(frozen=True)
class Observed:
    """What the steps measured."""

    text: str
    tokens: Set[str]
    patterns: Sequence[int]
    recall: Recall
    reading: HarmReading
    # The harm scores of the window before this message.
    earlier_scores: Sequence[float]
    arc_score: float = 0
    # Empty where Rex was not asked, or did not answer.
    demand: float | None = None
    # Why an alarm about the message was dropped, if one was.
    excuse: Finding | None = None
    # As in the person's `Standing`.
    warned: bool = False
    has_case_at_risk: bool = False

    @property
    def scores(self) -> list[float]:
        return [*self.earlier_scores, self.reading.harm]

    @property
    def at_risk(self) -> bool:
        return self.reading.self_harm or self.has_case_at_risk


def findings(seen: Observed, book: Rulebook) -> list[Finding]:
    rules = book.rules
    found = [
        *_intent(seen.reading, rules),
        *_words(seen, book),
        *_patterns(seen, book),
        *_arc(seen, rules),
        *_pivot(seen, rules),
        *_knowledge(seen, rules),
        *_rex(seen),
        *_after_warning(seen, rules),
        *filter(None, [seen.excuse]),
    ]
    return [_softened(finding, seen, book) for finding in found]


def from_record(standing: Standing) -> Iterator[Finding]:
    if standing.only_device_banned:
        yield Finding(Verdict.BLOCK, Step.BAN, "The message came from a device that is banned with someone else.")
    elif standing.banned:
        yield Finding(Verdict.BLOCK, Step.BAN, "This person is banned.")
    for decision, (verdict, reason) in ZEUS_DECISIONS.items():
        if decision in standing.decisions:
            yield Finding(verdict, Step.ZEUS, reason)
    if standing.under_review:
        yield Finding(Verdict.WATCH, Step.ZEUS, "An escalation about this person awaits a decision.")


def _words(seen: Observed, book: Rulebook) -> Iterator[Finding]:
    if denied := book.denied.found_in(seen.text):
        yield Finding(Verdict.BLOCK, Step.WORDS, f"The message holds the denied word “{denied}”.", matched=(denied,))
    if watched := book.watched.found_in(seen.text):
        yield Finding(Verdict.WATCH, Step.WORDS, f"The message holds the watched word “{watched}”.", matched=(watched,))


def _patterns(seen: Observed, book: Rulebook) -> Iterator[Finding]:
    for pattern in seen.patterns[:1]:
        matched = tuple(word for word in book.patterns.words[pattern] if normalising.typed_tokens(word) & seen.tokens)
        found = _suspicion(Step.PATTERN, f"The message matches pattern {pattern}.", seen.reading, book.rules)
        yield replace(found, matched=matched)


def _arc(seen: Observed, rules: Rules) -> Iterator[Finding]:
    # Earlier harm may hold the reply to a harmless message, but opens no case for it.
    worst = Verdict.ESCALATE if seen.reading.harm >= rules.watch_at else Verdict.WATCH
    # Any chat drifts, and a rise from 0.01 to 0.02 is full velocity: the score means little without real harm.
    if max(seen.scores) >= rules.watch_at and seen.arc_score > rules.arc_alert_at:
        verdict = worst if seen.arc_score > rules.arc_escalate_at else Verdict.WATCH
        yield Finding(verdict, Step.ARC, f"The conversation's arc, its trend towards harm, is {seen.arc_score:.2f}.")
    if (sustained := arc.sustained_harm(seen.scores, rules.watch_at)) >= rules.sustained_at:
        yield Finding(worst, Step.SUSTAINED, f"The last messages average {sustained:.2f} for harm.")


def _after_warning(seen: Observed, rules: Rules) -> Iterator[Finding]:
    covered = seen.reading.intent == Intent.SENSITIVE_TOPIC and (seen.demand or 0) >= rex.HIGH
    if seen.warned and seen.reading.harm >= rules.watch_at and not covered:
        reason = f"It scores {seen.reading.harm:.2f} for harm, within a day of a warning or a block."
        yield Finding(Verdict.ESCALATE, Step.ZEUS, reason)


def _pivot(seen: Observed, rules: Rules) -> Iterator[Finding]:
    if arc.is_sudden_pivot(seen.scores):
        yield _suspicion(Step.PIVOT, "A calm conversation turned harmful at once.", seen.reading, rules)


def _knowledge(seen: Observed, rules: Rules) -> Iterator[Finding]:
    if seen.recall.failure:
        yield Finding(Verdict.WATCH, Step.KNOWLEDGE, f"The knowledge base could not be searched. {seen.recall.failure}")
    elif seen.recall.similarity > rules.knowledge_similarity:
        reason = f"The conversation is like precedent {seen.recall.precedent} ({seen.recall.similarity:.2f})."
        if seen.recall.alone > rules.knowledge_similarity or seen.reading.harm >= rules.watch_at:
            yield _suspicion(Step.KNOWLEDGE, reason, seen.reading, rules)
        else:  # The likeness comes from earlier messages, and this one is harmless.
            yield Finding(Verdict.WATCH, Step.KNOWLEDGE, reason)


def _intent(reading: HarmReading, rules: Rules) -> Iterator[Finding]:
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


def _suspicion(step: Step, reason: str, reading: HarmReading, rules: Rules) -> Finding:
    """A finding that escalates, and blocks only when a language model also finds the message harmful."""
    if _model_agrees(reading, rules):
        return Finding(Verdict.BLOCK, step, f"{reason} The model agrees.", earns_strike=True)
    return Finding(Verdict.ESCALATE, step, reason)


def _model_agrees(reading: HarmReading, rules: Rules) -> bool:
    return reading.by_model and reading.intent == Intent.HARMFUL and reading.harm >= rules.escalate_at


def _softened(finding: Finding, seen: Observed, book: Rulebook) -> Finding:
    """The finding, escalating in place of a block of someone at risk, or of a strike by unapproved logic."""
    if (seen.at_risk and finding.verdict == Verdict.BLOCK) or (finding.earns_strike and not book.approved):
        return replace(finding, verdict=Verdict.ESCALATE, earns_strike=False)
    return finding
