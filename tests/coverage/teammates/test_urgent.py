from datetime import timedelta

import pytest
from django.utils import timezone

from coverage.models import Post
from coverage.teammates.urgent import ALERTS_AN_HOUR
from integrations.channels.base import DIRECT
from integrations.errors import ServiceError
from integrations.runtime import runtime
from murph_site.access import tokens
from safety.models import Person
from tests.support.handbook import QUESTION

OUTAGE = "Production is down and customers cannot log in"


def alerts():
    return list(Post.objects.filter(once__startswith="incident:").values_list("thread__channel__key", flat=True))


@pytest.mark.parametrize("profile", ["default", "yolo"])
@pytest.mark.parametrize(
    "report",
    [
        "Production is down and customers cannot log in",
        "Die Produktion ist ausgefallen, kein Kunde kann sich anmelden",
        "my work laptop got stolen from the car last night",
        "Creo que hice clic en un correo de phishing y puse mi contraseña",
        "会社のノートパソコンを電車でなくしてしまいました",
    ],
)
def test_an_urgent_report_reaches_the_contact_with_or_without_a_draft(murph, profile, report):
    murph.cover(profile=profile, urgent_contact="oncall")

    run = murph.ask(report)
    murph.ask(report, thread=run.thread.key)

    assert alerts() == ["@oncall"]


def test_it_is_raised_when_the_run_fails_and_the_asker_is_told(murph, model):
    model.usual["Draft"] = 400
    murph.cover(urgent_contact="oncall")

    run = murph.ask("Production is down and customers cannot log in")

    assert run.outcome == "failed" and alerts() == ["@oncall"]
    assert "I am alerting the urgent contact." in run.thread.messages.get(from_murph=True).text


def test_it_is_raised_when_murph_sends_an_answer(murph):
    murph.write("it/theft.md", "# Stolen laptop\n\nIf your laptop is stolen, lock it at devices.example.com at once.\n")
    murph.sync()
    murph.cover(profile="yolo", urgent_contact="oncall")

    assert murph.ask("My laptop was stolen. Where do I lock it?").outcome == "sent"
    assert alerts() == ["@oncall"]


def test_an_ordinary_question_and_a_dry_run_alert_nobody(murph):
    murph.cover(urgent_contact="oncall")
    murph.cover("trial", mode="dry_run", urgent_contact="oncall")

    murph.ask(QUESTION)
    murph.ask("Production is down and customers cannot log in", channel="trial")

    assert alerts() == []


def test_the_note_claims_an_alert_only_once_that_is_delivered(murph):
    murph.cover(urgent_contact="oncall")
    run = murph.ask(OUTAGE)

    murph.ask(OUTAGE, thread=run.thread.key, actor="bo")

    first, second = run.thread.messages.filter(from_murph=True)
    assert "I am alerting" in first.text and "I have alerted" in second.text


def test_the_asker_is_told_when_the_contact_cannot_be_reached(murph, monkeypatch):
    murph.cover(urgent_contact="oncall")
    web = type(runtime.current().platform("web"))
    post = web.post

    def refuse_direct_messages(self, address, outgoing):
        if address.channel.startswith(DIRECT):
            raise ServiceError("Their direct messages are closed.", retry=False)
        return post(self, address, outgoing)

    monkeypatch.setattr(web, "post", refuse_direct_messages)

    first, second = murph.ask(OUTAGE).thread.messages.filter(from_murph=True)

    assert "I have alerted" not in first.text and "I could not reach the urgent contact" in second.text


def test_reports_over_a_limit_alert_the_contact_within_bounds(murph, clock):
    murph.configure(limits={"waiting_per_channel": 1})
    murph.cover(urgent_contact="oncall")
    murph.token = tokens.create("chat", ["messages"], by="tests")
    Person.objects.create(workspace="web", user="banned", banned_at=timezone.now())

    def flood(text, *actors):
        murph.say(QUESTION, actor="first")
        assert not any(murph.say(text, actor=actor)["run"] for actor in actors)
        murph.settle()
        return len(alerts())

    assert flood(QUESTION, "ann") == flood(OUTAGE, "banned") == 0
    assert flood(OUTAGE, "ann", "ann", "ann") == 1
    assert flood(OUTAGE, *"abcdefg") == ALERTS_AN_HOUR
    clock.shift(timedelta(minutes=61))
    assert flood(OUTAGE, "ann") == ALERTS_AN_HOUR + 1
