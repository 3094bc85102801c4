"""Answering a question that Murph left. The desk, the brief, cards, the CLI and the API all come here."""

from django.utils import timezone
from django.utils.translation import gettext as _

from coverage.chat import notes, wording
from coverage.delivery import audience, delivery
from coverage.models import Action, ActionKind, Post, Run
from coverage.runs import timeline
from coverage.teammates import handoffs
from integrations.db.database import write
from integrations.errors import Conflict, NotFound
from integrations.jobs import outbox
from integrations.runtime import runtime
from review.learning import gaps, passed_on
from review.learning.answers import SOURCE
from review.learning.source import is_public
from review.learning.superseding import NO_CHOICE, Choice
from review.models import Closure, Decision, GapQuestion, SavedAnswer
from review.queue import decisions
from review.replies import unanswered


def answer(
    run_id: int,
    text: str,
    *,
    by: str,
    seen_version: int | None = None,
    remember: bool = False,
    replaces: Choice = NO_CHOICE,
) -> Decision:
    """The reply goes out as an approved one does. `seen_version` is the thread's revision as its writer read it."""
    with write(durable=True):
        if not (run := Run.objects.select_for_update(no_key=True).filter(pk=run_id).first()):
            raise NotFound(f"There is no run {run_id}.")
        if not unanswered.answerable().filter(pk=run_id).exists():
            raise Conflict("This question no longer waits for an answer, or has a draft that waits for review.")
        if seen_version not in (None, run.thread.revision):
            raise Conflict("Someone wrote in the thread since you looked. Read it again.")
        blank = {"kind": ActionKind.ABSTAIN, "text": "", "citations": [], "internal": False}
        waiting = {"state": Action.State.QUEUED, "thread_revision": run.thread.revision}
        action, _created = Action.objects.update_or_create(run=run, defaults=blank | waiting)
        # A rejection has used up the version that it had.
        action.revision += 1
        action.save()
        return decisions.approve(
            action.pk, by=by, seen_version=action.version, text=text, remember=remember, replaces=replaces
        )


def fill_gap(gap_id: int, saved: SavedAnswer, *, by: str) -> None:
    """Closes a knowledge gap, and has each person who ran into it told."""
    with write():
        since = timezone.now() - unanswered.STILL_WANTED
        recent = GapQuestion.objects.filter(gap=gap_id, run__created_at__gt=since)
        for run_id in recent.values_list("run", flat=True):
            outbox.publish("gap.answered", run=run_id, answer=saved.pk)
        gaps.close(gap_id, by=by)


def fill_gap_of(action_id: int) -> None:
    """A reply that was saved for the next asker also answers those who asked before."""
    saved = SavedAnswer.objects.filter(origin=action_id).first()
    if saved and (asked := GapQuestion.objects.filter(run__action=action_id).first()):
        fill_gap(asked.gap_id, saved, by=saved.saved_by)


def tell_of_answer(run_id: int, answer_id: int) -> None:
    """Only where the saved answer may be used, and once in a thread. Safe to repeat."""
    saved = SavedAnswer.objects.filter(pk=answer_id).select_related("channel").first()
    run = unanswered.answerable().filter(pk=run_id).first()
    if not (saved and run and notes.may_tell(run) and _may_go(saved, run)):
        return
    with write(durable=True):
        if not (saved := _locked(answer_id)):
            return
        name, provenance = passed_on.name(saved), _provenance(saved)
        delivery.post_note(run.thread, _note_for(run, saved), once=name, about=run, provenance=provenance)
        Closure.objects.get_or_create(run=run, defaults={"by": saved.saved_by})
        timeline.note(run.pk, "gap_answered", by=saved.saved_by)
        handoffs.close([run.pk])
        outbox.publish("question.closed", run=run.pk)


def correct_notes(answer_id: int) -> None:
    """Put an answer's new words in the notes that passed it on, or delete those where it may not go. Safe to repeat."""
    for note in passed_on.of_answer(answer_id).select_related("about__message", "about__thread__channel"):
        saved = SavedAnswer.objects.filter(pk=answer_id).select_related("channel").first()
        if not (saved and (run := note.about) and _is_outdated(note, saved)):
            continue
        may_go = _may_go(saved, run)
        with write(durable=True):
            if not ((saved := _locked(answer_id)) and _is_outdated(note, saved)):
                continue
            if may_go:
                delivery.amend(note, _note_for(run, saved), provenance=_provenance(saved))
            else:
                passed_on.withdraw([note])


def _locked(answer_id: int) -> SavedAnswer | None:
    """Under this lock, no change or retraction slips in before a note is stored."""
    return SavedAnswer.objects.select_for_update(no_key=True).filter(pk=answer_id).first()


def _provenance(saved: SavedAnswer) -> audience.Provenance:
    return audience.Provenance(((SOURCE, str(saved.pk)),), internal=not is_public(saved))


def _may_go(saved: SavedAnswer, run: Run) -> bool:
    """It may call the platform."""
    channel = run.thread.channel
    platform = runtime.current().platform(channel.workspace)
    return not audience.objection(_provenance(saved), channel, platform, afresh=True)


def _note_for(run: Run, saved: SavedAnswer) -> str:
    with wording.for_writer_of(run.message):
        lead = _("The team has since answered a question like yours:")
    return f"{lead}\n\n{saved.text}"


def _is_outdated(note: Post, saved: SavedAnswer) -> bool:
    return passed_on.shown(note).partition("\n\n")[2] not in ("", saved.text)
