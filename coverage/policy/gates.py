"""The gates, in order. The first to object decides; a draft that passes them all may be sent."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from coverage.models import ActionKind, Gate, Mode, Outcome
from coverage.policy import intents, topics
from coverage.policy.case import Case
from coverage.policy.person_requests import asks_for_a_person
from coverage.policy.profiles import Policy
from coverage.policy.terms import Effect, Rule

DISPUTED = "A reviewer corrected the passage that the draft cites, and it may still hold a wrong sentence."


@dataclass(frozen=True)
class Ruling:
    outcome: Outcome
    reason: str
    gate: Gate = Gate.NONE

    @property
    def sends(self) -> bool:
        return self.outcome == Outcome.SENT


def hold(reason: str) -> Ruling:
    return Ruling(Outcome.QUEUED, reason)


def abstain(reason: str) -> Ruling:
    return Ruling(Outcome.ABSTAINED, reason)


def safety_block(case: Case, policy: Policy) -> Ruling | None:
    return Ruling(Outcome.BLOCKED, case.safety.block) if case.safety.block else None


def off_topic(case: Case, policy: Policy) -> Ruling | None:
    return abstain(case.safety.decline) if case.safety.decline else None


def blocked_topic(case: Case, policy: Policy) -> Ruling | None:
    found = _topics(case, policy.blocked_topics, surely=True)
    return _refuse(case, f"The profile blocks this topic: {found}.") if found else None


def blocked_action(case: Case, policy: Policy) -> Ruling | None:
    if case.kind in policy.blocked_actions and case.kind != ActionKind.ABSTAIN:
        return _refuse(case, f"The profile blocks this action: {case.kind}.")
    return None


def blocking_rule(case: Case, policy: Policy) -> Ruling | None:
    rule = _rule(case, policy, {Effect.ABSTAIN}, surely=True)
    return _refuse(case, f"A rule of the profile blocks this: {rule}.") if rule else None


def safety_flag(case: Case, policy: Policy) -> Ruling | None:
    return hold(case.safety.hold) if case.safety.hold else None


def person_wanted(case: Case, policy: Policy) -> Ruling | None:
    if not (case.wants_person or asks_for_a_person(case.question)):
        return None
    return hold("The asker wants a person. Write the reply, or reject this to close it.")


def queued_topic(case: Case, policy: Policy) -> Ruling | None:
    """Ahead of `no_answer`: a person should see an incident even when no source speaks of it."""
    found = _topics(case, policy.queued_topics, surely=False)
    return hold(f"The profile has a person review this topic: {found}.") if found else None


def possible_topic(case: Case, policy: Policy) -> Ruling | None:
    """Also ahead of `no_answer`, whose note to the asker may suggest documents."""
    found = _topics(case, policy.blocked_topics, surely=False)
    return hold(f"This may be on a topic that the profile blocks: {found}.") if found else None


def no_answer(case: Case, policy: Policy) -> Ruling | None:
    if case.kind != ActionKind.ABSTAIN:
        return None
    reason = case.text or "There is no answer."
    if case.unread_sources:
        reason = f"Murph could not read {', '.join(case.unread_sources)}, and found no answer elsewhere."
    return abstain(f"{reason} {_unread_files(case)}".rstrip())


def unread_file(case: Case, policy: Policy) -> Ruling | None:
    is_guess = case.needs_files and case.kind == ActionKind.REPLY
    return hold(f"The question rests on an attachment. {_unread_files(case)}") if is_guess else None


def grounding(case: Case, policy: Policy) -> Ruling | None:
    return hold(case.grounding_problems[0]) if case.grounding_problems else None


def chat_evidence(case: Case, policy: Policy) -> Ruling | None:
    return hold("The draft rests on chat text, which anyone can write.") if case.rests_on_chat else None


def outside_evidence(case: Case, policy: Policy) -> Ruling | None:
    return hold("The draft rests on text that people outside the team can write.") if case.rests_on_outsiders else None


def outdated_page(case: Case, policy: Policy) -> Ruling | None:
    return hold("The draft rests on a page marked deprecated, archived or draft.") if case.rests_on_outdated else None


def corrected_passage(case: Case, policy: Policy) -> Ruling | None:
    return hold(DISPUTED) if case.rests_on_disputed else None


def incomplete_page(case: Case, policy: Policy) -> Ruling | None:
    return hold("The cited passage includes something that Murph could not get.") if case.rests_on_gap else None


def missed_evidence(case: Case, policy: Policy) -> Ruling | None:
    if not case.missed_source:
        return None
    return hold(f"The document most likely to hold the answer could not be read from {case.missed_source}.")


def other_ticket(case: Case, policy: Policy) -> Ruling | None:
    return hold("The draft cites another ticket than the one that was named.") if case.cites_other_ticket else None


def stale_evidence(case: Case, policy: Policy) -> Ruling | None:
    about_now = intents.asks_about_now(case.question) if case.about_now is None else case.about_now
    if case.kind == ActionKind.REPLY and not case.live_evidence and about_now:
        return hold("The question is about now, and no live source gave the current state.")
    return None


def risky_skill(case: Case, policy: Policy) -> Ruling | None:
    return hold(case.skill_hold) if case.skill_hold else None


def spend_cap(case: Case, policy: Policy) -> Ruling | None:
    return hold("Today's spend cap is reached, so this was drafted without the model.") if case.over_cap else None


def low_confidence(case: Case, policy: Policy) -> Ruling | None:
    if case.confidence >= policy.confidence_floor:
        return None
    return hold(f"The draft's confidence, {case.confidence:.0%}, is below the floor of {policy.confidence_floor:.0%}.")


def review_rule(case: Case, policy: Policy) -> Ruling | None:
    """Holds under a review rule, and under a blocking rule whose topic or channel is only possible."""
    rule = _rule(case, policy, set(Effect), surely=False)
    return hold(f"A rule of the profile has a person review this: {rule}.") if rule else None


def manual_review(case: Case, policy: Policy) -> Ruling | None:
    return hold("The session reviews every reply.") if policy.mode == Mode.MANUAL_REVIEW else None


def second_look(case: Case, policy: Policy) -> Ruling | None:
    return hold(case.second_look.objection) if case.second_look and case.second_look.objection else None


GATES: dict[Gate, Callable[[Case, Policy], Ruling | None]] = {
    Gate.SAFETY_BLOCK: safety_block,
    Gate.OFF_TOPIC: off_topic,
    Gate.BLOCKED_TOPIC: blocked_topic,
    Gate.BLOCKED_ACTION: blocked_action,
    Gate.BLOCKING_RULE: blocking_rule,
    Gate.SAFETY_FLAG: safety_flag,
    Gate.PERSON_WANTED: person_wanted,
    Gate.QUEUED_TOPIC: queued_topic,
    Gate.POSSIBLE_TOPIC: possible_topic,
    Gate.NO_ANSWER: no_answer,
    Gate.UNREAD_FILE: unread_file,
    Gate.GROUNDING: grounding,
    Gate.CHAT_EVIDENCE: chat_evidence,
    Gate.OUTSIDE_EVIDENCE: outside_evidence,
    Gate.OUTDATED_PAGE: outdated_page,
    Gate.CORRECTED_PASSAGE: corrected_passage,
    Gate.INCOMPLETE_PAGE: incomplete_page,
    Gate.MISSED_EVIDENCE: missed_evidence,
    Gate.OTHER_TICKET: other_ticket,
    Gate.STALE_EVIDENCE: stale_evidence,
    Gate.RISKY_SKILL: risky_skill,
    Gate.SPEND_CAP: spend_cap,
    Gate.LOW_CONFIDENCE: low_confidence,
    Gate.REVIEW_RULE: review_rule,
    Gate.MANUAL_REVIEW: manual_review,
    Gate.SECOND_LOOK: second_look,
}


def decide(case: Case, policy: Policy) -> Ruling:
    objections = (replace(ruling, gate=gate) for gate, check in GATES.items() if (ruling := check(case, policy)))
    ruling = next(objections, Ruling(Outcome.SENT, "The reply passed every check."))
    if case.overheard and ruling.outcome in (Outcome.SENT, Outcome.QUEUED) and not _is_confident_answer(case, ruling):
        ruling = Ruling(Outcome.ABSTAINED, f"Nobody asked Murph, so it keeps quiet. {ruling.reason}", Gate.OVERHEARD)
    if policy.mode == Mode.DRY_RUN and ruling.outcome in (Outcome.SENT, Outcome.QUEUED):
        return Ruling(
            Outcome.ABSTAINED, f"Dry run: this would have been {ruling.outcome}. {ruling.reason}", Gate.DRY_RUN
        )
    return ruling


def _refuse(case: Case, reason: str) -> Ruling | None:
    """Someone who may hurt themselves is not turned away. Their draft is a redirect, which `safety_flag` holds."""
    return None if case.safety.at_risk else abstain(reason)


def _unread_files(case: Case) -> str:
    return " ".join(f"Murph could not read {each}" for each in case.unread_files)


def _is_confident_answer(case: Case, ruling: Ruling) -> bool:
    return case.kind == ActionKind.REPLY and ruling.gate in (Gate.NONE, Gate.MANUAL_REVIEW)


def _rule(case: Case, policy: Policy, effects: set[Effect], *, surely: bool) -> Rule | None:
    return next((rule for rule in policy.rules if rule.then in effects and _applies(rule, case, surely=surely)), None)


def _applies(rule: Rule, case: Case, *, surely: bool) -> bool:
    """A model's reading of the intent adds to the code's, so it can only bring more rules to bear."""
    seen = case.second_look.intents if case.second_look else ()
    maybe_here = case.unnamed and not surely
    return (
        (not rule.channels or maybe_here or not _channels(rule.channels).isdisjoint(_channels(case.channel)))
        and (not rule.actions or case.kind in rule.actions)
        and (rule.below_confidence is None or not case.confidence >= rule.below_confidence)
        and (not rule.intents or not {*intents.detect(case.question), *seen}.isdisjoint(rule.intents))
        and (not rule.topics or bool(_topics(case, rule.topics, surely=surely)))
    )


def _channels(names: Iterable[str]) -> set[str]:
    return {name.removeprefix("#").casefold() for name in names}


def _topics(case: Case, wanted: Iterable[str], *, surely: bool) -> str:
    """The wanted topics that apply. Only the question makes one sure; the draft or second look makes it possible."""
    detected, text = case.topics, case.question
    if not surely:
        detected += case.possible_topics + (case.second_look.topics if case.second_look else ())
        text += "" if case.kind == ActionKind.ABSTAIN else f"\n{case.text}"
    return ", ".join(topics.among(wanted, detected, text)).replace("_", " ")
