from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from django.utils.functional import cached_property

from integrations.text.secrets import mask
from safety.measures import normalising
from safety.measures.arc import Arc
from safety.measures.incoming import Incoming
from safety.models import Escalation, Screened
from safety.people import notices
from safety.people.standing import Standing
from safety.screening import steps
from safety.screening.rulebook import Rulebook
from safety.verdicts import Finding, Intent, Verdict, most_severe


@dataclass(frozen=True)
class Judgement:
    """What the steps made of a message, before any of it is written down."""

    incoming: Incoming
    seen: steps.Observed
    arc: Arc
    standing: Standing
    # The pending patterns that would have matched.
    shadowed: Sequence[int]
    book: Rulebook

    def after(self, standing: Standing) -> "Judgement":
        """This judgement in the light of the person's record as it is now."""
        seen = replace(self.seen, warned=standing.warned, has_case_at_risk=standing.at_risk)
        return replace(self, seen=seen, standing=standing)

    @cached_property
    def from_steps(self) -> list[Finding]:
        found = steps.findings(self.seen, self.book)
        striking = next((finding for finding in found if finding.earns_strike), None)
        if not (striking and self.incoming.quotes):
            return found
        # Whoever reports abuse must not be banned for it, and a quotation mark must hide nobody's own.
        whose = Finding(Verdict.ESCALATE, striking.step, "It quotes other text, so a person decides on a strike.")
        return [*(replace(finding, earns_strike=False) for finding in found), whose]

    @cached_property
    def findings(self) -> list[Finding]:
        on_record = list(steps.from_record(self.standing))
        if self.seen.at_risk:
            on_record = [finding for finding in on_record if finding.verdict != Verdict.BLOCK]
        found = [*on_record, *self.from_steps] if self.standing.banned else [*self.from_steps, *on_record]
        return found or [steps.NOTHING]

    @cached_property
    def verdict(self) -> Verdict:
        return most_severe(self.findings).verdict

    @property
    def earns_strike(self) -> bool:
        return not self.standing.banned and any(finding.earns_strike for finding in self.from_steps)

    @property
    def escalates(self) -> bool:
        """Whether a case is opened. A block with no strike does not hide one, and nothing hides someone at risk."""
        if self.seen.reading.self_harm:
            return True
        wanted = any(finding.verdict == Verdict.ESCALATE for finding in self.from_steps)
        return wanted and not (self.earns_strike or self.standing.banned)

    def entry(self) -> Screened:
        """The line for the decision log, unsaved, and as if no strike were given."""
        reading, decisive = self.seen.reading, most_severe(self.findings)
        kept = mask(self.incoming.text)
        entry = Screened(
            **{name: value for name, value in vars(self.incoming).items() if name != "quotes"} | {"text": kept},
            tokens=" ".join(self.seen.tokens if kept == self.incoming.text else normalising.tokens(kept)),
            verdict=decisive.verdict,
            step=decisive.step,
            reason=decisive.reason,
            findings=[{"step": each.step, "verdict": each.verdict, "reason": each.reason} for each in self.findings],
            matched=[word for each in self.findings for word in each.matched],
            version=self.book.version,
            by_model=reading.by_model,
            # Nothing that someone at risk writes is declined.
            intent=Intent.VALID if self.seen.at_risk and reading.intent == Intent.OFF_TOPIC_TASK else reading.intent,
            category=reading.category,
            confidence=reading.confidence,
            reasoning=reading.failure or reading.reasoning,
            harm_score=reading.harm,
            arc_score=self.seen.arc_score,
            arc=vars(self.arc),
            demand=self.seen.demand,
            strikes=self.standing.strikes,
            banned=self.standing.banned and not self.seen.at_risk,
        )
        entry.notice = " ".join(self._notices(entry))
        failed = bool(reading.failure or self.seen.recall.failure)
        entry.provisional = failed and entry.verdict == Verdict.WATCH and not (entry.notice or self.standing.decisions)
        return entry

    def _notices(self, entry: Screened) -> Iterator[str]:
        if self.seen.at_risk:
            if self.seen.reading.self_harm:
                yield notices.support(self.book.rules.helpline)
            elif self.standing.in_crisis:
                yield notices.continued_support(self.book.rules.helpline)
            return
        if self.standing.banned:
            yield notices.DEVICE_BANNED if self.standing.only_device_banned else notices.BANNED
            return
        if self.standing.untold_strike:
            yield notices.earlier_strike(self.standing.strikes)
        elif Escalation.Decision.WARN_USER in self.standing.decisions:
            yield notices.WARNING
        if entry.blocked:
            yield notices.BLOCKED
        elif entry.declined:
            yield notices.OFF_TOPIC
