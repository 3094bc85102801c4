from coverage.chat.notes import ASKED_FOR_A_PERSON
from coverage.models import Gate, Outcome, Post, Run
from integrations.jobs import outbox
from review.learning import answers, gaps
from review.models import Decision, SavedAnswer
from review.queue import answering, freshness


@outbox.subscribe("run.ended", when=lambda payload: payload["outcome"] == Outcome.ABSTAINED)
def note_unanswered(payload: outbox.Payload) -> None:
    for run in Run.objects.filter(pk=payload["run"], gate=Gate.NO_ANSWER).select_related("message"):
        gaps.add(run)


@outbox.subscribe("review.decided")
def note_rejected(payload: outbox.Payload) -> None:
    rejected = Run.objects.filter(action__decisions=payload["decision"], action__decisions__verb=Decision.Verb.REJECTED)
    for run in rejected.exclude(gate__in=ASKED_FOR_A_PERSON).select_related("message"):
        gaps.add(run)


@outbox.subscribe("action.sent", when=lambda payload: payload["reviewed"])
def save_approved(payload: outbox.Payload) -> None:
    answers.remember_if_asked(payload["action"])
    answering.fill_gap_of(payload["action"])


@outbox.subscribe("gap.answered")
def tell_of_answer(payload: outbox.Payload) -> None:
    answering.tell_of_answer(payload["run"], payload["answer"])


@outbox.subscribe("answer.changed")
def correct_notes(payload: outbox.Payload) -> None:
    answering.correct_notes(payload["answer"])


@outbox.subscribe("post.changed")
def save_amended(payload: outbox.Payload) -> None:
    changes = Post.objects.filter(pk=payload["post"], amends__action__isnull=False).exclude(note="")
    for action_id in changes.values_list("amends__action", flat=True):
        answers.remember_if_asked(action_id)


@outbox.subscribe("answer.corrects")
def recheck_corrected(payload: outbox.Payload) -> None:
    for corrects in SavedAnswer.objects.filter(pk=payload["answer"]).values_list("corrects", flat=True):
        freshness.recheck_citing({(each["source"], each["document"]) for each in corrects})
