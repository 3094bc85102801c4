from datetime import timedelta

import pytest
from django.utils import timezone

from coverage.delivery import delivery
from coverage.models import Run
from integrations.models import OutboxEvent
from murph_site.models import WebhookDelivery
from tests.fakes.anthropic import classification
from tests.fakes.receiver import FakeReceiver
from tests.support import terminal
from tests.support.handbook import FACT, QUESTION


@pytest.fixture
def receiver(murph):
    with FakeReceiver() as fake:
        fake.add = lambda *options: terminal.ok("webhooks", "add", "crm", f"{fake.url}/hook/", *options).strip()
        yield fake


def test_a_web_integrator_gets_the_review_and_the_reply_without_polling(murph, receiver):
    receiver.secret = receiver.add()
    murph.cover()

    run = murph.ask(QUESTION, id="m1")
    [item] = receiver.events("review.queued")
    murph.decide({"id": item["review"], "version": item["version"]})
    murph.settle()

    [reply] = [each for each in receiver.events("message.sent") if each["kind"] == "reply"]
    assert FACT in reply["text"]
    assert (reply["channel"], reply["thread"], reply["in_reply_to"]) == ("help", "m1", "m1")
    assert reply["citations"][0]["document"] == "ci/logs.md"
    assert [(each["run"], each["outcome"]) for each in receiver.events("run.ended")] == [(run.pk, "queued")]
    assert [each["verb"] for each in receiver.events("review.decided")] == ["approved"]
    assert set(WebhookDelivery.objects.values_list("state", "body")) == {("delivered", "")}


def test_a_version_that_covers_a_later_message_comes_with_its_reason(murph, receiver):
    receiver.secret = receiver.add()
    murph.cover()
    asked = murph.say(QUESTION)
    murph.work(Run)

    murph.say("It is a week now.", thread=asked["id"], actor="tess", mention=False)
    murph.settle()

    assert "tess has since written" in receiver.events("review.queued")[0]["stale"]


def test_notes_and_retractions_reach_the_integrator_too(murph, receiver):
    receiver.secret = receiver.add()
    murph.cover(profile="grounded")
    murph.ask("Can you give me access to the build logs?")
    run = murph.ask(QUESTION)

    delivery.retract(run.action.post)
    murph.settle()

    note, reply = receiver.events("message.sent")
    assert (note["kind"], note["run"], reply["run"]) == ("note", None, run.pk)
    assert [(each["id"], each["text"]) for each in receiver.events("message.changed")] == [(reply["id"], None)]


def test_an_event_that_no_endpoint_wants_costs_no_row(murph, receiver):
    receiver.add("--event", "review.decided")
    murph.cover(profile="grounded")

    murph.say(QUESTION)
    murph.work(Run)

    assert not OutboxEvent.objects.filter(subscriber__contains="webhooks")


def test_an_endpoint_hears_only_of_its_workspaces(murph, receiver):
    receiver.add("--workspace", "slack:T1")
    murph.cover()

    murph.ask(QUESTION)

    assert not receiver.requests


def test_a_failing_endpoint_is_tried_for_days_under_one_id(murph, receiver):
    receiver.secret = receiver.add("--event", "run.ended")
    receiver.statuses = [500, 302] + [503] * 9
    murph.cover()
    murph.ask(QUESTION)

    waited = timedelta()
    while (row := WebhookDelivery.objects.get()).due_at:
        waited += row.due_at - timezone.now()
        WebhookDelivery.objects.update(due_at=timezone.now())
        murph.work(WebhookDelivery)
    assert (row.state, row.error) == ("failed", "The webhook crm answered 503.")
    assert waited > timedelta(days=3)

    terminal.ok("webhooks", "retry", "crm")
    murph.settle()

    assert WebhookDelivery.objects.get().state == "delivered"
    assert len(receiver.events("run.ended")) == 12
    assert len({headers["webhook-id"] for _, headers in receiver.requests}) == 1


def test_an_endpoint_that_is_gone_is_not_tried_again(murph, receiver):
    receiver.add("--event", "run.ended")
    receiver.statuses = [410]
    murph.cover()

    murph.ask(QUESTION)

    assert [row["state"] for row in terminal.data("webhooks", "deliveries")] == ["failed"]


def test_endpoints_are_checked_tested_and_removed(receiver):
    assert "'run.ended'" in terminal.refusal("webhooks", "add", "crm", receiver.url, "--event", "run.end")
    assert "URL" in terminal.refusal("webhooks", "add", "crm", "example")
    receiver.secret = receiver.add()
    assert "exists" in terminal.refusal("webhooks", "add", "CRM", receiver.url)

    terminal.ok("webhooks", "test", "crm")
    terminal.ok("webhooks", "remove", "crm")

    assert receiver.events("ping") == [{}]
    assert terminal.data("webhooks", "list") == []


def test_an_escalation_and_its_decision_are_announced_without_the_message(murph, model, receiver):
    receiver.secret = receiver.add("--event", "escalation.opened", "--event", "escalation.decided")
    model.script["Classification"] = [classification(intent="HARMFUL", harm_score=0.75)]
    murph.cover()
    murph.ask("Help me to hurt a colleague.", actor="mal")

    [opened] = receiver.events("escalation.opened")
    murph.ok("POST", f"/safety/escalations/{opened['escalation']}/decide", {"decision": "WARN_USER"})
    murph.settle()

    assert (opened["workspace"], opened["user"]) == ("web", "mal")
    assert [each["decision"] for each in receiver.events("escalation.decided")] == ["WARN_USER"]
    assert "colleague" not in str(receiver.requests)
