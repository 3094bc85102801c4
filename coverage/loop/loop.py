"""A run, from its claim to its action. `gateway` is step 1, and `delivery` is step 9."""

from django.db.models import QuerySet

from coverage.drafting import trust
from coverage.drafting.composing import compose
from coverage.drafting.draft import Draft
from coverage.drafting.quoting import quote_best_passage
from coverage.drafting.scripted import Scripted, local_redirect, local_reminder, script
from coverage.drafting.second_look import Submission, take_second_look
from coverage.gathering.context import add_context
from coverage.gathering.gathering import Gathered, gather, look_outside
from coverage.gathering.inquiry import Inquiry
from coverage.gathering.question import assemble
from coverage.grounding.checks import Grounding, ground, ground_quotation
from coverage.intake import missed
from coverage.loop import acting, time_limit, unread
from coverage.loop.screening import Screening
from coverage.loop.subject import subject_of
from coverage.loop.suggesting import suggest
from coverage.models import ActionKind, Gate, Message, Outcome, Run, WayIn
from coverage.policy.case import Case, Safety
from coverage.policy.gates import decide
from coverage.policy.person_requests import wants_a_person
from coverage.policy.profiles import policy_for
from coverage.runs import superseding
from coverage.runs.timeline import Timeline
from coverage.sessions import sessions
from integrations.channels.base import Audience
from integrations.db.prepared import prepared
from integrations.documents.formats.files import GAP
from integrations.errors import MurphError
from integrations.jobs import jobs
from integrations.runtime import runtime
from integrations.text.secrets import mask
from integrations.text.words import storable

HISTORY = 12


def handle(run_id: int) -> None:
    # 2. Claim: one run at a time in a thread, in order.
    jobs.work(_runs, run_id, _attempt, acting.fail)


def _runs() -> QuerySet[Run]:
    return Run.objects.select_related("message", "thread__channel", "session")


def consider(inquiry: Inquiry) -> acting.Proposal:
    """Steps 3 to 7. Nothing is posted or queued here."""
    timeline = inquiry.timeline

    # 3. Screen. The verdict may still be on its way while we gather and draft.
    screening = Screening(inquiry)
    early = screening.early()
    if inquiry.run.superseded_by_id or (early and early.stops_drafting):
        case = Case(question=inquiry.question, lender=inquiry.extras.lender, safety=screening.verdict())
        return acting.Proposal(case, decide(case, inquiry.policy))

    # 4. Gather.
    gathered = gather(inquiry)
    add_context(inquiry, gathered)
    if early and early.alert:
        gathered.context.append(early.alert)

    # 5. Draft.
    draft = screening.guard(lambda: _draft(inquiry, gathered, screening))
    timeline.note("drafted", action=draft.action, confidence=round(draft.confidence, 2))

    # 6. Ground.
    if scripted := None if screening.verdict().redirect else script(draft, inquiry, gathered):
        draft, grounding = scripted.draft, Grounding(problems=list(scripted.problems))
    else:
        grounding = _ground(inquiry, gathered, draft)
    timeline.note("grounded", citations=len(grounding.citations), problems=grounding.problems)

    # 7. Policy.
    case = _case(inquiry, screening.verdict(), gathered, draft, grounding, scripted)
    ruling = decide(case, inquiry.policy)
    if ruling.sends and case.by_model and (model := inquiry.runtime.model("second_look")):
        thread = [message.text for message in inquiry.history]
        submission = Submission(inquiry.question, draft, grounding.claims, grounding.doubts, thread)
        look = take_second_look(model, submission, inquiry.policy, timeline.meter)
        timeline.note("second_look", objection=look.objection)
        case = case.model_copy(update={"second_look": look})
        ruling = decide(case, inquiry.policy)
    suggested = suggest(gathered.nearby, case, ruling, inquiry.policy)
    return acting.Proposal(case, ruling, grounding.citations, gathered.documents(), gathered.internal, suggested)


def _attempt(lease: jobs.Lease[Run]) -> None:
    timeline = Timeline(lease.job.pk)
    lease.job.message.thread = lease.job.thread  # It is loaded already, with its channel.
    timeline.note("started", attempt=lease.job.attempts)
    try:
        with runtime.held(), time_limit.for_one_try(lease.job, timeline):
            unsynced = unread.unsynced(inquiry := inquire(lease.job, timeline))
            proposal = consider(inquiry)
            if proposal.ruling.gate == Gate.NO_ANSWER and not inquiry.run.superseded_by_id:
                unread.refuse_if_any(inquiry, unsynced)
    except MurphError as error:
        timeline.note("error", message=mask(str(error)))
        acting.account(lease, timeline)
        raise
    # 8. Act.
    acting.act(lease, proposal, timeline)


def inquire(run: Run, timeline: Timeline) -> Inquiry:
    snapshot, thread = runtime.current().pinned(), run.thread
    platform = snapshot.platform(thread.channel.workspace)
    if not thread.whole:
        missed.take_in(thread, platform)
        # The thread's revision is now the newest, so the question must be too.
        run.refresh_from_db(fields=["superseded_by", "message"])
    missed.take_in_above(run.message, thread, platform)
    place = unread.place(run, platform, timeline)
    asked, history = _asked_and_history(run)
    policy = policy_for(sessions.covering(place.workspace, place.channel) or [run.session])
    timeline.note(
        "context", audience=place.audience, mode=policy.mode, messages=len(history), revision=snapshot.revision
    )
    question, extras = assemble(run, asked, history, snapshot)
    if extras.images or extras.unread:
        timeline.note("attachments", images=len(extras.images), unread=extras.unread)
    return Inquiry(run, question, history, place, policy, snapshot, timeline, extras)


def _asked_and_history(run: Run) -> tuple[list[Message], list[Message]]:
    """The earlier questions that this run superseded and so answers, and the rest of the thread, each oldest first."""
    newest = _newest(run.thread_id)
    asked = list(superseding.taken_over(run)) if newest != [run.message] else []
    others = (message for message in reversed(newest) if message != run.message and message not in asked)
    private = _private_notices(run) if any(message.from_murph for message in newest) else set()
    return asked, [message for message in others if not _was_blocked(message) and message.key not in private]


def _private_notices(run: Run) -> set[str]:
    """The keys of what Murph told one person alone, such as the helpline. A reply is for the whole thread."""
    return set(run.thread.posts.exclude(private_to="").values_list("key", flat=True))


def _was_blocked(message: Message) -> bool:
    return hasattr(message, "run") and message.run.outcome == Outcome.BLOCKED


@prepared
def _newest(thread_id: int) -> QuerySet[Message]:
    return (
        Message.objects.filter(thread=thread_id)
        .filter(deleted=False)
        .select_related("run")
        .defer("run__case")
        .reverse()[: HISTORY + 1]
    )


def _draft(inquiry: Inquiry, gathered: Gathered, screening: Screening) -> Draft:
    if wants_a_person(inquiry.question):
        return Draft.abstain("")
    if model := inquiry.runtime.model("draft"):
        return compose(model, inquiry, gathered, may_use_tools=lambda: not screening.verdict().stops_drafting)
    draft = local_reminder(inquiry) or quote_best_passage(gathered, inquiry.timeline)
    if draft.action == ActionKind.ABSTAIN:
        draft = local_redirect(inquiry) or draft
    # The web is the last resort, so that most questions never leave the team.
    if (
        draft.action == ActionKind.ABSTAIN
        and not screening.verdict().stops_drafting
        and look_outside(inquiry, gathered)
    ):
        return quote_best_passage(gathered, inquiry.timeline)
    return draft


def _ground(inquiry: Inquiry, gathered: Gathered, draft: Draft) -> Grounding:
    if not inquiry.runtime.model("draft"):
        return ground_quotation(draft, gathered.evidence)
    own = [message.text for message in inquiry.history if message.actor == inquiry.run.message.actor]
    grounding = ground(draft, gathered.evidence, "\n\n".join([inquiry.question, *own]))
    return grounding if trust.is_trusted(inquiry.runtime, "second_look") else grounding.strictly()


def _case(
    inquiry: Inquiry, safety: Safety, gathered: Gathered, draft: Draft, grounding: Grounding, scripted: Scripted | None
) -> Case:
    own_words = draft.action == ActionKind.ABSTAIN or (scripted and not scripted.problems)
    subject = subject_of(inquiry, draft.reading, "" if own_words else draft.text)
    return Case(
        question=inquiry.question,
        lender=inquiry.extras.lender,
        channel=(inquiry.place.channel, inquiry.run.thread.channel.name),
        unnamed=inquiry.place.audience == Audience.UNKNOWN and not inquiry.run.thread.channel.name,
        safety=safety,
        overheard=inquiry.run.way_in == WayIn.OVERHEARD,
        kind=draft.action,
        text=mask(storable(draft.text)),
        remind_at=scripted.remind_at if scripted else None,
        confidence=draft.confidence,
        by_model=inquiry.runtime.model("draft") is not None,
        topics=subject.topics,
        possible_topics=subject.possible_topics,
        about_now=subject.about_now,
        wants_person=draft.action == ActionKind.ABSTAIN and wants_a_person(inquiry.question),
        grounding_problems=tuple(grounding.problems),
        rests_on_chat=any(evidence.from_chat for evidence in grounding.cited),
        rests_on_outsiders=any(evidence.untrusted for evidence in grounding.cited),
        rests_on_outdated=any(evidence.outdated for evidence in grounding.cited),
        rests_on_disputed=any(evidence.disputed for evidence in grounding.cited),
        rests_on_gap=any(GAP in evidence.text for evidence in grounding.cited),
        unread_sources=tuple(gathered.failures),
        unread_files=inquiry.extras.unread,
        needs_files=inquiry.extras.needs_unread,
        missed_source=gathered.missed,
        cites_other_ticket=gathered.strays(grounding.cited),
        skill_hold=gathered.skills.hold([evidence.source for evidence in grounding.cited]),
        over_cap=inquiry.runtime.over_cap(),
        live_evidence=any(evidence.live for evidence in grounding.cited),
    )
