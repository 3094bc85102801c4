from coverage.models import Outcome, Run
from integrations import outbox
from review import gaps
from review.models import Decision


@outbox.subscribe("run.ended", when=lambda news: news["outcome"] == Outcome.ABSTAINED)
def note_unanswered(news: outbox.Payload) -> None:
    for run in Run.objects.filter(pk=news["run"], gate="no_answer").select_related("message"):
        gaps.add(run)


@outbox.subscribe("review.decided")
def note_rejected(news: outbox.Payload) -> None:
    rejected = Run.objects.filter(action__decisions=news["decision"], action__decisions__verb=Decision.Verb.REJECTED)
    for run in rejected.exclude(gate="feedback").select_related("message"):
        gaps.add(run)
