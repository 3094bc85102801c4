from coverage.models import Run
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
