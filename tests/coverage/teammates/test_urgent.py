import pytest

from coverage.models import Post
from tests.support.handbook import QUESTION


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
    assert "I have alerted the urgent contact." in run.thread.messages.get(from_murph=True).text


def test_it_is_raised_when_murph_sends_an_answer(murph):
    murph.write("it/theft.md", "# Stolen laptop\n\nIf your laptop is stolen, lock it at devices.example.com at once.\n")
    murph.sync()
    murph.cover(profile="yolo", urgent_contact="oncall")

    assert murph.ask("What do I do? My laptop was stolen").outcome == "sent"
    assert alerts() == ["@oncall"]


def test_an_ordinary_question_and_a_dry_run_alert_nobody(murph):
    murph.cover(urgent_contact="oncall")
    murph.cover("trial", mode="dry_run", urgent_contact="oncall")

    murph.ask(QUESTION)
    murph.ask("Production is down and customers cannot log in", channel="trial")

    assert alerts() == []
