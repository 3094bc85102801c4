import pytest

from coverage.models import Reminder
from integrations.errors import ServiceError
from integrations.jobs import outbox
from integrations.models import FailedJob, OutboxEvent
from tests.support import terminal

PAGE = "/admin/integrations/failedjob/"
printer = {"works": False, "printed": 0}


@outbox.subscribe("test.printing")
def print_label(payload):
    if not printer["works"]:
        raise ServiceError("The printer is jammed.")
    printer["printed"] += 1


@pytest.fixture
def failed(murph):
    printer.update(works=False, printed=0)
    outbox.publish("test.printing")
    murph.settle()
    printer["works"] = True
    [item] = murph.ok("GET", "/failed-jobs")["items"]
    assert "print label" in item["what"] and item["error"] == "The printer is jammed."
    return item["id"]


@pytest.mark.parametrize("door", ["api", "cli", "admin"])
def test_news_that_ran_out_of_tries_is_listed_and_can_be_retried_once(murph, failed, log_in, door):
    for _ in range(2):
        match door:
            case "api":
                murph.call("POST", f"/failed-jobs/{failed}/retry")
            case "cli":
                terminal.ok("failed", "retry")
            case "admin":
                log_in("operator").post(PAGE, {"action": "retry", "_selected_action": failed})
        murph.settle()

    assert printer["printed"] == 1
    assert not (FailedJob.objects.exists() or OutboxEvent.objects.exists())


def test_an_auditor_sees_a_failure_and_only_an_operator_dismisses_it(murph, failed, log_in):
    auditor, form = log_in("auditor"), {"action": "dismiss", "_selected_action": failed}
    auditor.post(PAGE, form)
    assert b"The printer is jammed." in auditor.get(PAGE).content

    log_in("operator").post(PAGE, form)
    murph.settle()

    assert printer["printed"] == 0
    assert murph.call("POST", f"/failed-jobs/{failed}/retry").status_code == 404


def test_a_reminder_that_ran_out_of_tries_can_still_be_sent(murph):
    murph.cover(profile="yolo")
    run = murph.ask("Remind me in 2 hours to water the ferns")
    Reminder.objects.update(attempts=5)
    murph.settle(skip_seconds=3 * 3600)
    assert FailedJob.objects.get().what == f"The reminder of run {run.pk}"

    terminal.ok("failed", "retry")
    murph.settle()

    assert "water the ferns" in murph.replies(run)[-1] and len(murph.replies(run)) == 2
