from datetime import timedelta

import pytest
from django.utils import timezone

from coverage.models import Post, Run, Session
from tests.support import terminal
from tests.support.handbook import QUESTION

SESSIONS = "/admin/coverage/session/"
NOTE = "The deploy freeze ends on Thursday at noon.\n\nThe spare key to the lab is with reception."
FREEZE = "When does the deploy freeze end?"


def later(**span):
    return (timezone.now() + timedelta(**span)).isoformat()


def test_a_future_session_covers_nothing_until_it_starts(murph):
    murph.cover(starts_at=later(hours=1))
    assert murph.say(QUESTION)["run"] is None

    Session.objects.update(starts_at=timezone.now())
    assert murph.say(QUESTION)["run"]


@pytest.mark.parametrize("channel", ["100%_help", "hjälp", 'say "help"', "a\\b"])
def test_a_session_covers_its_channel_whatever_its_name_and_no_other(murph, channel):
    murph.cover(channel)

    assert murph.say(QUESTION, channel=channel)["run"]
    assert [murph.say(QUESTION, channel=other)["run"] for other in (channel[:-1], channel.upper())] == [None, None]


def test_a_session_at_the_end_of_the_calendar_is_refused(murph):
    response = murph.call("POST", "/sessions", {"workspace": "web", "ends_at": "9999-12-31T23:59:00-12:00"})

    assert (response.status_code, Session.objects.count()) == (422, 0)


@pytest.mark.parametrize("workspace", ["web:", "web:main", "slack", "slack: T1", "teams:T1"])
def test_a_workspace_that_no_message_could_have_is_refused(murph, workspace):
    response = murph.call("POST", "/sessions", {"workspace": workspace, "ends_at": later(hours=1)})

    assert "is not a workspace" in response.json()["detail"]


def test_a_channels_name_is_refused_until_its_workspace_was_listed(murph):
    body = {"workspace": "slack:T1", "channels": ["C1", "#help"], "ends_at": later(hours=1)}

    response = murph.call("POST", "/sessions", body)

    assert (response.status_code, "cannot find #help" in response.json()["detail"]) == (422, True)


def test_where_sessions_overlap_the_stricter_policy_applies(murph):
    murph.cover(profile="yolo")
    strict = murph.cover(profile="default")
    murph.cover(profile="yolo")
    pay = "Where does the salary band for staff designers start?"
    assert [murph.ask(question).outcome for question in (QUESTION, pay)] == ["queued", "abstained"]

    murph.ok("POST", f"/sessions/{strict}/stop")
    assert [murph.ask(question).outcome for question in (QUESTION, pay)] == ["sent", "sent"]


def test_a_handover_note_is_cited_in_its_own_channels_until_the_session_ends(murph):
    session = murph.cover(profile="grounded", handover=NOTE, away="Mina")
    murph.cover(channels=["help", "other"], profile="grounded")

    run = murph.ask(FREEZE)

    [citation] = run.action.citations
    assert (run.outcome, citation.source, citation.title) == ("sent", "handover", "Handover note from Mina")
    assert "Thursday" in run.action.text and "spare key" not in run.action.text
    assert murph.ask(QUESTION).action.citations[0].source == "handbook"
    assert murph.ask(FREEZE, channel="other").outcome == "abstained"
    murph.ok("POST", f"/sessions/{session}/stop")
    assert murph.ask(FREEZE).outcome == "abstained"
    assert murph.call("PUT", f"/sessions/{session}/handover", {"text": "Too late."}).status_code == 409


def test_outsiders_hear_a_note_only_if_it_is_marked_for_them(murph, model):
    session = murph.cover(profile="grounded", handover=NOTE)

    murph.ask(FREEZE, external=True)
    assert "Thursday" not in str(model.requests)

    murph.ok("PUT", f"/sessions/{session}/handover", {"text": NOTE, "public": True})
    murph.ask(FREEZE, external=True)
    assert "Thursday" in str(model.requests["Draft"][-1])


def test_a_reply_is_held_if_its_note_was_withdrawn_meanwhile(murph):
    session = murph.cover(profile="grounded", handover=NOTE)
    murph.say(FREEZE)
    murph.work(Run)

    murph.ok("PUT", f"/sessions/{session}/handover", {"text": ""})
    murph.work(Post)

    assert murph.replies(Run.objects.get()) == []


def test_an_operator_types_times_and_later_changes_only_the_note(murph, log_in):
    murph.configure(timezone="Europe/Berlin")
    operator = log_in("operator")
    form = {"workspace": "web", "channels": "help", "start": "24 Dec 2098 6pm"}

    assert b"could be 09:00 or 21:00" in operator.post(f"{SESSIONS}add/", form | {"end": "until 9"}).content
    page = operator.post(f"{SESSIONS}add/", form | {"end": "until 9am"}, follow=True)
    assert b"from Wed 24 Dec 2098 18:00 CET to Thu 25 Dec 2098 09:00 CET" in page.content

    operator.post(f"{SESSIONS}{Session.objects.get().pk}/change/", {"handover": NOTE, "channels": "other"})
    assert Session.objects.values_list("handover", "channels").get() == (NOTE, ["help"])


@pytest.mark.parametrize("path", ["/sessions", "/schedules"])
def test_the_api_takes_names_and_refuses_to_cover_no_channel(murph, slack, path):
    terminal.run("doctor")
    when = {"ends_at": "2098-01-01T00:00:00Z"} if path == "/sessions" else {"name": "always", "when": "weekends"}

    refused = murph.call("POST", path, when | {"workspace": "slack:T1"})
    misspelt = murph.call("POST", path, when | {"workspace": "slack:T1", "channels": ["hlep"]})
    made = murph.ok("POST", path, when | {"workspace": "Example", "channels": ["#help"]})

    assert (refused.status_code, misspelt.status_code) == (422, 422)
    assert "No channel of Example (Slack) is watched" in refused.text
    assert "Did you mean 'help'?" in misspelt.text
    assert (made["workspace"], made["channels"]) == ("slack:T1", ["C1"])


def test_a_form_that_is_sent_twice_starts_one_session(murph, log_in):
    operator, form = log_in("operator"), {"workspace": "web", "channels": "help", "end": "2 hours"}

    for changes in ({}, {}, {"channels": "other"}):
        assert operator.post(f"{SESSIONS}add/", form | changes).status_code == 302

    assert [session.channels for session in Session.objects.all()] == [["other"], ["help"]]
