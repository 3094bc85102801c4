from coverage.models import Run
from integrations.jobs.jobs import MAX_ATTEMPTS
from tests.support.handbook import FACT, QUESTION


def test_a_failed_run_can_be_retried_once_the_model_is_back(murph, model):
    murph.cover(profile="grounded")
    model.script["Draft"] = [529] * 5
    run = murph.ask(QUESTION)
    assert run.outcome == "failed"

    statuses = [murph.call("POST", f"/runs/{run.pk}/retry").status_code for _ in range(2)]
    murph.settle()

    assert statuses == [202, 409]
    assert Run.objects.get().outcome == "sent"
    assert murph.replies(run) == [FACT]


def test_a_run_that_was_superseded_as_it_failed_is_answered_on_a_retry(murph):
    murph.cover(profile="grounded")
    first = murph.say(QUESTION)
    murph.say("No hurry.", thread=first["id"])
    Run.objects.filter(pk=first["run"]).update(attempts=MAX_ATTEMPTS)
    murph.settle()

    murph.ok("POST", f"/runs/{first['run']}/retry")
    murph.settle()

    assert Run.objects.get(pk=first["run"]).outcome == "sent"
