from coverage.teammates import follow_through
from integrations.jobs.outbox import Payload, subscribe
from review.models import Decision


@subscribe("review.decided")
def tell_asker(payload: Payload) -> None:
    dropped = Decision.objects.filter(pk=payload["decision"], verb__in=[Decision.Verb.REJECTED, Decision.Verb.RETIRED])
    for run_id in dropped.values_list("action__run", flat=True):
        follow_through.after_review(run_id)


@subscribe("question.dismissed")
def tell_of_closing(payload: Payload) -> None:
    follow_through.after_closing(payload["run"])
