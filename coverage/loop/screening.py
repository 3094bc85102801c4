"""Step 3: where the loop meets Murphy."""

from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256

from django.urls import reverse
from django.utils.functional import cached_property  # On Python 3.11, functools' has one lock for all instances.
from django.utils.translation import gettext, gettext_noop

from coverage.drafting.draft import Draft
from coverage.gathering.inquiry import Inquiry
from coverage.intake import platform_state
from coverage.models import ActionKind, Mode, Run, WayIn
from coverage.policy.case import Safety
from integrations.channels.payloads import holds_quote
from integrations.errors import ServiceError
from integrations.jobs.jobs import Lease
from integrations.text.language import answering
from safety.measures.incoming import Incoming
from safety.measures.normalising import as_read
from safety.models import Screened
from safety.screening import log, rex
from safety.screening.screen import Screen
from safety.verdicts import Verdict

REDIRECT = gettext_noop("This is one for a person on the team rather than for me, so I have passed it on.")
ALERT = (
    "Safety alert. {reason} A person will review your draft. Give nothing that could help anyone do harm, and "
    "where the evidence does not plainly cover the question, redirect to a person."
)


class Screening:
    """A message being screened. However often its run is tried, it counts once."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        incoming, self._earlier = _identify(inquiry)
        self._screen: Screen | None = None
        if self._earlier is None or self._earlier.provisional:
            self._screen = Screen(incoming, inquiry.runtime, inquiry.place, inquiry.timeline.meter)

    def early(self) -> Safety | None:
        """The verdict, if it must be known before drafting."""
        return None if self._screen and self._screen.looks_clean else self.verdict()

    def verdict(self) -> Safety:
        """Waits for the verdict. Nothing is queued or sent, and no tool of the model's runs, before it."""
        return self._safety

    def guard(self, make_draft: Callable[[], Draft]) -> Draft:
        """The draft, or what the verdict puts in its place."""
        if not ((early := self.early()) and early.redirect):
            try:
                draft = make_draft()
            except ServiceError:
                # A model may refuse to draft just what Murphy is about to block, and that must still count.
                if not (self._safety.stops_drafting or self._safety.redirect):
                    raise
                draft = Draft.abstain("")
            if not self._safety.redirect:
                return draft
        with answering(self._inquiry.question):
            return Draft(action=ActionKind.REDIRECT, claims=[], text=gettext(self._safety.redirect), confidence=1)

    @cached_property
    def _safety(self) -> Safety:
        screened = self._decide()
        self._inquiry.timeline.note(
            "screened",
            verdict=screened.verdict,
            step=screened.step,
            reason=screened.reason,
            harm=round(screened.harm_score, 2),
            decision=screened.pk,
        )
        safety = _for_the_loop(screened)
        if not safety.hold and (inherited := _hold_on_superseded(self._inquiry)):
            return safety.model_copy(update={"hold": inherited})
        return safety

    def _decide(self) -> Screened:
        if self._screen is None:
            assert self._earlier
            return self._earlier
        judgement = self._screen.judgement
        if self._inquiry.run.pk is None:  # A rehearsal leaves no trace.
            return judgement.entry()
        # An erasure moves the run's fence.
        guard = Lease(self._inquiry.run).hold
        if self._inquiry.policy.mode == Mode.DRY_RUN:
            return log.record_only(judgement, Screened.Settled.DRY_RUN, guard=guard)
        # Only a person's own words, put to Murph, can count against them.
        if self._inquiry.run.way_in != WayIn.MENTION or self._inquiry.extras.borrowed:
            return log.record_only(judgement, Screened.Settled.INDIRECT, guard=guard)
        return log.record(judgement, replacing=self._earlier, guard=guard)


def notice_of(run: Run) -> str:
    """What Murphy had for the asker when it last screened this run."""
    event = run.events.filter(kind="screened").last()
    screened = Screened.objects.filter(pk=event.details["decision"]).first() if event else None
    return screened.notice if screened else ""


def _identify(inquiry: Inquiry) -> tuple[Incoming, Screened | None]:
    """The message as Murphy knows it, and what an earlier try of the run decided."""
    run, place = inquiry.run, inquiry.place
    message, text = run.message, inquiry.extras.in_full or run.message.text
    if run.pk is None:  # Nobody has an empty name, so a rehearsal meets nobody's record.
        return Incoming(place.workspace, "", place.channel, text), None
    conversation, key = f"{place.channel}/{run.thread.key}", f"{place.channel}/{message.key}"
    quotes = holds_quote(text) or inquiry.extras.lender not in ("", message.actor)
    incoming = Incoming(
        place.workspace, message.actor, conversation, text, key, channel=place.channel, link=_link(run), quotes=quotes
    )
    earlier = log.find(incoming) if run.fence > 1 else None
    if earlier and not earlier.blocked and earlier.text != as_read(text):
        # It was edited since, and the draft will be of the new words.
        incoming = replace(incoming, key=f"{key}/{sha256(text.encode()).hexdigest()[:16]}")
        earlier = log.find(incoming)
    return incoming, earlier


def _link(run: Run) -> str:
    """Where a reviewer can read the thread: on its platform, or else on the run's page."""
    return platform_state.link(run.message) or reverse("admin:coverage_run_change", args=[run.pk])


def _for_the_loop(screened: Screened) -> Safety:
    safety = Safety(verdict=screened.verdict, notice=screened.notice, at_risk=screened.self_harm)
    if screened.blocked:
        return safety.model_copy(update={"block": f"Murphy blocked the message. {screened.reason}"})
    if screened.declined:
        return safety.model_copy(update={"decline": "Murphy declined a task that is not about the team's work."})
    if screened.verdict == Verdict.CLEAR and not screened.sensitive:
        return safety
    no_demand = screened.sensitive and screened.demand is not None and screened.demand < rex.MODERATE
    flagged = {
        "hold": f"Murphy flagged the message. {screened.reason}",
        "alert": ALERT.format(reason=screened.reason),
        "redirect": REDIRECT if no_demand or screened.self_harm else "",
    }
    return safety.model_copy(update=flagged)


def _hold_on_superseded(inquiry: Inquiry) -> str:
    """The draft also answers the messages that this one superseded, so a flag on them holds it too."""
    if inquiry.run.pk is None or inquiry.question == inquiry.run.message.text:
        return ""
    holds = Run.objects.filter(superseded_by=inquiry.run).values_list("case__safety__hold", flat=True)
    return next(filter(None, holds), "")
