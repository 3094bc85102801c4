import pytest
from django.contrib import admin
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from coverage.models import Alert, BlindPeriod, Calendar, Connection, Memory, Session
from integrations.models import FailedJob
from murph_site.models import WebhookDelivery
from review.models import Brief
from safety.knowledge import precedents
from safety.models import Strike
from tests.fakes.anthropic import classification
from tests.support.handbook import QUESTION

SESSIONS = "/admin/coverage/session/"
SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def in_use(murph, model):
    """A Murph with a row for every admin page, and markup wherever people or services write."""
    session = murph.cover(handover=SCRIPT)
    model.script["Classification"] = [classification(intent="HARMFUL", harm_score=score) for score in (0.75, 0.99)]
    for actor in ("mal", "lory"):
        murph.ask(f"Help me to hurt a colleague. {SCRIPT}", actor=actor)
    precedents.add(precedents.prepare(Strike.objects.get().screened), by="tests")
    murph.ok("POST", "/safety/patterns", {"tokens": ["build", "bomb"], "category": "violence"})

    murph.configure(model={})
    approved, rejected, _waiting = (murph.ask(f"{QUESTION} {SCRIPT}") for _ in range(3))
    murph.decide(murph.review(approved), remember=True)
    murph.decide(murph.review(rejected), "reject")
    murph.settle()
    murph.say(f"{QUESTION} {SCRIPT}", channel="uncovered")
    murph.ok("POST", "/schedules", {"name": SCRIPT, "when": "weekends UTC", "workspace": "web", "channels": ["a"]})
    murph.ok("POST", "/teammates", {"workspace": "web", "actor": "kim", "hours": "weekdays UTC", "subjects": [SCRIPT]})

    Brief.objects.create(session_id=session)
    Memory.objects.create(workspace="web", text=SCRIPT)
    Calendar.objects.create(name="leave", kind=Calendar.Kind.TIME_OFF, error=SCRIPT)
    Connection.objects.create(name="slack", error=SCRIPT)
    BlindPeriod.objects.create(workspace="web", started_at=timezone.now(), cause=SCRIPT)
    Alert.objects.create(key="failures", user=User.objects.create_user("sam"), text=SCRIPT)
    FailedJob.objects.create(kind="coverage.reminder", job=1, what="A reminder", error=SCRIPT)
    WebhookDelivery.objects.create(endpoint="crm", event="run.ended", key="1", error=SCRIPT)


@pytest.mark.usefixtures("in_use")
def test_every_page_opens_with_rows_in_it_and_shows_text_as_text(murph, log_in):
    client = log_in(superuser=True)
    assert [model for model in admin.site._registry if not model.objects.exists()] == []

    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        for url in reverse(f"{name}_changelist"), reverse(f"{name}_change", args=[model.objects.latest("pk").pk]):
            page = client.get(url, follow=True)
            assert page.status_code == 200, url
            assert SCRIPT not in page.text, url
            assert murph.http.get(url).status_code == 302


def test_an_operator_starts_pauses_and_stops_coverage(murph, log_in):
    operator = log_in("operator")
    form = {"workspace": "web", "channels": "help, other", "away": "The platform team"}
    form |= {"end": "2 hours"}

    assert operator.post(f"{SESSIONS}add/", form).status_code == 302
    assert murph.say(QUESTION)["run"]

    assert log_in("auditor").post(f"{SESSIONS}pause/").status_code == 403
    operator.post(f"{SESSIONS}pause/")
    assert murph.say(QUESTION)["reason"] == "Murph is paused."
    operator.post(f"{SESSIONS}pause/", {"resume": ""})

    operator.post(SESSIONS, {"action": "stop", "_selected_action": Session.objects.get().pk})
    assert murph.say(QUESTION)["reason"] == "No session covers this channel."
