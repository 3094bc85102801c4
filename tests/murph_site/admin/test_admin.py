from django.contrib import admin
from django.urls import reverse

from coverage.models import Session
from tests.support.handbook import QUESTION

SESSIONS = "/admin/coverage/session/"


def test_every_page_opens_and_shows_chat_text_as_text(murph, log_in):
    murph.cover()
    murph.ask(f"{QUESTION} <script>alert(1)</script>")
    client = log_in(superuser=True)

    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        urls = [reverse(f"{name}_changelist")]
        urls += [reverse(f"{name}_change", args=[row.pk]) for row in model.objects.all()[:1]]
        for url in urls:
            page = client.get(url, follow=True)
            assert page.status_code == 200, url
            assert b"<script>alert" not in page.content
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
