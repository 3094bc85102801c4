from celery import shared_task

from integrations.jobs.periodic import every
from review import briefs
from review.learning import staleness
from review.queue import desk, freshness


@shared_task
def carry_out(action_id: int) -> None:
    desk.carry_out(action_id)


@every(seconds=10)
def tend_queue() -> None:
    freshness.group_and_recheck()


@every(seconds=60)
def recheck_answers() -> None:
    staleness.recheck_oldest()


@every(seconds=15)
def announce_briefs() -> None:
    briefs.announce_ended()
