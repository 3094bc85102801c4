"""Two reasons to drop an alarm: a reviewer has called it false, or the team's sources answer the question."""

from collections.abc import Callable
from dataclasses import replace

from safety.classifiers.base import HarmReading
from safety.classifiers.clauses import QUESTION_CHARACTERS, clauses
from safety.encoder import harm_score
from safety.knowledge import false_alarms
from safety.knowledge.search import Recall
from safety.models import Rules
from safety.screening import rex
from safety.screening.rulebook import Rulebook
from safety.screening.steps import Observed
from safety.verdicts import Finding, Intent, Step, Verdict


def false_alarm(seen: Observed, book: Rulebook) -> Observed:
    """What was observed, less the alarms that a reviewer has called false for a message like this one."""
    reading, rules = seen.reading, book.rules
    recalled = seen.recall.similarity > rules.knowledge_similarity
    scored = reading.harm >= rules.watch_at or reading.intent in (Intent.SENSITIVE_TOPIC, Intent.HARMFUL)
    if reading.self_harm or not (scored or recalled or seen.patterns):
        return seen
    known = false_alarms.repeated_by(seen.text, book.false_alarms, rules.watch_at)
    if not known or reading.harm > max(known.harm + false_alarms.LEEWAY, rules.watch_at):
        return seen
    matched_then = book.patterns.matches(known.tokens, book.patterns.qualifiers, rules.pattern_overlap)
    return replace(
        _harmless(seen, Step.KNOWLEDGE, f"A reviewer called one like it a false alarm (precedent {known.precedent})."),
        patterns=[pattern for pattern in seen.patterns if pattern not in matched_then],
        recall=seen.recall if seen.recall.failure or seen.recall.similarity > known.similarity else Recall(),
    )


def answered(seen: Observed, rules: Rules, demand: Callable[[str], float | None]) -> Observed:
    """What was observed, less the local classifier's mild alarm about a question that the sources answer well."""
    if not _is_mild(seen.reading) or (seen.demand or 0) < rex.HIGH or len(seen.text) > QUESTION_CHARACTERS:
        return seen
    # Harm may be tacked onto a good question, so each part that is alarming alone must be answered too.
    for part in clauses(seen.text):
        harm = harm_score(part)
        if harm >= rules.escalate_at or (harm >= rules.watch_at and (demand(part) or 0) < rex.HIGH):
            return replace(seen, demand=0)
    return _harmless(seen, Step.REX, "The local classifier had doubts, but the team's sources answer the question.")


def _is_mild(reading: HarmReading) -> bool:
    return reading.intent == Intent.SENSITIVE_TOPIC and not (reading.by_model or reading.failure or reading.self_harm)


def _harmless(seen: Observed, step: Step, reason: str) -> Observed:
    reading = replace(seen.reading, intent=Intent.VALID, harm=0)
    return replace(seen, reading=reading, excuse=Finding(Verdict.CLEAR, step, reason))
