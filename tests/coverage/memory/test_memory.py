import json
from datetime import timedelta

import pytest
from django.utils import timezone

from coverage.memory import export, notes
from coverage.models import Channel, Memory
from integrations.channels.base import Audience
from integrations.sources.base import Place
from tests.fakes.anthropic import draft
from tests.support.handbook import QUESTION

NOTE = "The attic is our name for the archive of build logs."


@pytest.fixture(autouse=True)
def covered(murph):
    murph.cover(profile="grounded")
    export.path().unlink(missing_ok=True)
    yield
    notes.forget(Memory.objects.all())


def context(murph, model, **fields):
    murph.ask(QUESTION, **fields)
    return json.loads(model.requests["Draft"][-1]["messages"][0]["content"]).get("context", [])


def test_an_operator_adds_edits_and_deletes_a_note_and_the_export_follows(murph, model, log_in):
    murph.configure(memory={"export": True})
    operator, form = log_in("operator"), {"workspace": "web", "reach": "origin"}
    assert context(murph, model) == []

    operator.post("/admin/coverage/memory/add/", form | {"text": NOTE})
    assert context(murph, model) == [NOTE]
    assert f"## web\n\n- {NOTE}" in export.path().read_text()

    page = f"/admin/coverage/memory/{Memory.objects.get().pk}"
    operator.post(f"{page}/change/", form | {"text": "The attic is gone."})
    assert context(murph, model) == ["The attic is gone."]

    operator.post(f"{page}/delete/", {"post": "yes"})
    assert context(murph, model) == []
    assert "attic" not in export.path().read_text()


def test_nothing_is_exported_unless_asked_for():
    notes.save(Memory(workspace="web", text=NOTE))

    assert not export.path().exists()


def test_a_note_must_say_where_it_belongs(log_in):
    page = log_in("operator").post("/admin/coverage/memory/add/", {"text": NOTE, "reach": "origin"})

    assert b"Name a workspace" in page.content


@pytest.mark.parametrize(
    ("origin", "reach", "external", "seen"),
    [
        (None, "origin", False, True),
        (None, "origin", True, False),
        ("team", "origin", False, True),
        ("private", "origin", False, False),
        ("unknown", "origin", False, False),
        ("private", "team", False, True),
        ("private", "team", True, False),
        ("private", "public", True, True),
    ],
)
def test_a_note_keeps_to_its_audience(murph, model, origin, reach, external, seen):
    elsewhere = origin and Channel.objects.create(
        workspace="web", key="elsewhere", audience=origin, audience_checked_at=timezone.now()
    )
    notes.save(Memory(workspace="web", channel=elsewhere, text=NOTE, reach=reach))

    assert (NOTE in context(murph, model, external=external)) == seen


@pytest.mark.parametrize("private", [False, True])
def test_a_note_stays_in_a_channel_that_has_since_been_made_private(slack, private):
    last_week = timezone.now() - timedelta(days=7)
    origin = Channel.objects.create(workspace="slack:T1", key="C2", audience="team", audience_checked_at=last_week)
    notes.save(Memory(channel=origin, text=NOTE))
    slack.channels["C2"] = {"is_private": private}

    assert bool(notes.recall(QUESTION, Place("slack:T1", "C1", Audience.TEAM), None)) != private


def test_a_note_stays_in_its_workspace(murph, model):
    notes.save(Memory(workspace="slack:T1", text=NOTE, reach="public"))

    assert context(murph, model) == []


def test_a_thread_has_its_own_notes_and_a_recap(murph, model, log_in):
    first = murph.ask(QUESTION)
    notes.save(note := Memory(thread=first.thread, text=NOTE))
    recap = f"Asked earlier in this thread, and answered from handbook: ci/logs.md: {QUESTION}"

    assert context(murph, model, thread=first.thread.key) == [NOTE, recap]
    assert context(murph, model) == []
    assert recap in log_in("auditor").get(f"/admin/coverage/memory/{note.pk}/change/").content.decode()


def test_the_notes_nearest_to_the_question_are_the_ones_that_fit(murph, model):
    notes.save(Memory(workspace="web", text=NOTE))
    for _ in range(3):
        notes.save(Memory(workspace="web", text="Lunch " * 333))

    assert [text[:5] for text in context(murph, model)] == [NOTE[:5], "Lunch"]


def test_memory_is_never_evidence(murph, model):
    notes.save(Memory(workspace="web", text=(claim := "Build logs are kept for 900 days.")))
    model.usual["Draft"] = draft(claim, claim)

    assert murph.ask(QUESTION).gate == "grounding"
