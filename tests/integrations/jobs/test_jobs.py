import pytest
from django.utils import timezone

from coverage.models import Run
from integrations.db.database import write
from integrations.jobs import jobs, outbox
from integrations.models import OutboxEvent

heard = []


@outbox.subscribe("test.news", when=lambda payload: payload["wanted"])
def hear(payload):
    heard.append(payload["number"])
    if len(heard) == 1:
        raise ValueError("The first try fails.")


def test_news_commits_with_its_change_and_is_retried(murph):
    with pytest.raises(KeyError), write():
        outbox.publish("test.news", wanted=True, number=1)
        raise KeyError
    outbox.publish("test.news", wanted=False, number=2)
    outbox.publish("test.news", wanted=True, number=3)

    murph.settle()

    assert heard == [3, 3]
    assert not OutboxEvent.objects.exists()


def test_a_worker_that_outlives_its_lease_cannot_write():
    event = OutboxEvent.objects.create(payload={})

    def work(do):
        jobs.work(OutboxEvent.objects.all, event.pk, do, give_up=None)

    def stall(lease):
        work(lambda early: early.finish(topic="claimed while leased"))
        OutboxEvent.objects.filter(topic="").update(due_at=timezone.now())
        work(lambda late: late.finish(topic="second worker"))
        lease.finish(topic="stalled worker")

    work(stall)

    assert OutboxEvent.objects.get().topic == "second worker"


def test_runs_that_wait_their_turn_do_not_crowd_a_retry_out_of_the_sweep(murph):
    murph.cover()
    first = murph.say("First.")
    murph.say("Second.", actor="another", thread=first["id"])
    Run.objects.filter(pk=first["run"]).update(due_at=timezone.now())

    assert [pk for kind, pk, _ in jobs.due() if kind is Run] == [first["run"]]
