from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from django.db import connection
from django.utils import timezone

from coverage.models import Schedule, Session
from coverage.sessions import sessions
from coverage.sessions.scheduling import outlook, schedules
from integrations.jobs import jobs
from tests.support.handbook import QUESTION

NIGHTS = {
    "name": "nights",
    "when": "weekdays 18:00 to 09:00 Europe/Berlin, and weekends",
    "workspace": "web",
    "channels": ["help"],
}


@pytest.fixture
def travel(murph, monkeypatch):
    """Sets the time in Berlin, in March 2021 (the 1st is a Monday), and lets the scheduler act."""

    def travel(day_and_time, *, work=True):
        moment = datetime.fromisoformat(f"2021-03-{day_and_time}+01:00")
        monkeypatch.setattr(timezone, "now", lambda: moment)
        if work:
            murph.work(Schedule)

    travel("01 12:00")
    return travel


def covered():
    return bool(sessions.covering("web", "help"))


def test_a_schedule_opens_one_ordinary_session_for_each_window(murph, travel):
    murph.ok("POST", "/schedules", NIGHTS | {"profile": "grounded", "away": "Platform"})
    seen = {}
    for moment in ["01 17:58", "01 17:59", "01 18:00", "02 08:59", "02 09:00", "02 18:30", "02 23:00"]:
        travel(moment)
        seen[moment] = covered(), Session.objects.count()

    assert list(seen.values()) == [(False, 0), (False, 1), (True, 1), (True, 1), (False, 1), (True, 2), (True, 2)]
    session = Session.objects.first()
    assert (session.profile.name, session.away, session.started_by) == ("grounded", "Platform", "schedule:nights")


def test_a_question_is_answered_under_a_schedule(murph):
    murph.ok("POST", "/schedules", NIGHTS | {"when": "24/7", "profile": "grounded"})

    assert murph.ask(QUESTION).outcome == "sent"


def test_a_note_left_on_a_schedule_goes_to_its_next_session_alone(murph, travel):
    murph.ok("POST", "/schedules", NIGHTS | {"handover": "The freeze lasts until Friday."})

    travel("01 18:00")
    travel("02 18:00")

    assert [session.handover for session in Session.objects.order_by("pk")] == ["The freeze lasts until Friday.", ""]


def test_two_schedulers_open_a_window_once(murph, travel):
    schedule = murph.ok("POST", "/schedules", NIGHTS)["id"]
    travel("01 18:00", work=False)

    def open_due(_):
        schedules.open_due(schedule)
        connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(open_due, range(12)))

    assert Session.objects.count() == 1


def test_a_scheduler_that_stalled_opens_nothing_when_it_wakes(murph, travel):
    murph.ok("POST", "/schedules", NIGHTS)
    travel("01 18:00", work=False)
    stalled = jobs.Lease(Schedule.objects.get())
    travel("01 18:01")

    with pytest.raises(jobs.LeaseLost):
        schedules._attempt(stalled)
    assert Session.objects.count() == 1


def test_after_downtime_only_the_window_under_way_is_opened(murph, travel):
    murph.ok("POST", "/schedules", NIGHTS)

    travel("06 15:00")

    [session] = Session.objects.all()
    assert (session.starts_at, session.ends_at) == (timezone.now(), datetime.fromisoformat("2021-03-08 09:00+01:00"))


def test_a_window_that_a_person_stopped_stays_stopped(murph, travel):
    schedule = murph.ok("POST", "/schedules", NIGHTS)["id"]
    travel("01 19:00")
    murph.ok("POST", f"/sessions/{Session.objects.get().pk}/stop")

    murph.ok("PUT", f"/schedules/{schedule}", NIGHTS | {"name": "evenings", "days_off": ["24 Dec"]})
    travel("01 20:00")
    assert not covered()
    travel("02 18:00")
    assert covered()


def test_an_edit_replaces_the_open_session_only_if_it_no_longer_fits(murph, travel):
    path = f"/schedules/{murph.ok('POST', '/schedules', NIGHTS)['id']}"
    travel("01 19:00")
    first = Session.objects.get()
    sessions.set_handover(first, "The freeze lasts until Friday.", by="tests")

    murph.ok("PUT", path, NIGHTS | {"days_off": ["24 Dec"]})
    assert list(Session.objects.active()) == [first]

    travel("01 19:30")
    murph.ok("PUT", path, NIGHTS | {"days_off": ["2 March"]})
    [second] = Session.objects.active()
    assert second.ends_at == datetime.fromisoformat("2021-03-03 09:00+01:00")
    assert second.handover == "The freeze lasts until Friday."

    murph.ok("PUT", path, NIGHTS | {"enabled": False})
    assert not covered()
    murph.ok("PUT", path, NIGHTS)
    assert covered()
    assert murph.call("DELETE", path).status_code == 204
    assert not covered()
    assert Session.objects.count() == 3


def test_a_session_that_cannot_open_is_reported_and_tried_again(murph, travel):
    schedule = murph.ok("POST", "/schedules", NIGHTS)["id"]
    Schedule.objects.update(workspace="gone:1")
    for minute in range(6):
        travel(f"01 18:0{minute}")
    assert "not a workspace" in murph.ok("GET", f"/schedules/{schedule}")["error"]

    Schedule.objects.update(workspace="web")
    travel("01 18:30")
    assert covered()


def test_the_outlook_joins_sessions_and_schedules(murph, travel):
    murph.ok("POST", "/schedules", NIGHTS)
    murph.cover("other", starts_at="2021-03-02T12:00:00+01:00", ends_at="2021-03-02T13:00:00+01:00")
    travel("01 19:00")

    coming = outlook.coming(3)

    assert [(cover.channels, cover.active, bool(cover.session)) for cover in coming] == [
        (["help"], True, True),
        (["other"], False, True),
        (["help"], False, False),
    ]
    assert [cover.channels for cover in outlook.coming(channel="other")] == [["other"]]


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"when": "weekdays 6 to 9"}, "could be 06:00 or 18:00"),
        ({"days_off": ["3/4"]}, "month's name"),
        ({"workspace": "irc"}, "not a workspace"),
        ({"profile": "grunded"}, "Did you mean 'grounded'"),
        ({"name": "taken"}, "already exists"),
    ],
)
def test_a_bad_schedule_is_refused_with_its_cause(murph, change, told):
    murph.ok("POST", "/schedules", NIGHTS | {"name": "taken"})

    response = murph.call("POST", "/schedules", NIGHTS | change)

    assert (response.status_code, Schedule.objects.count()) == (422, 1)
    assert told in response.json()["detail"]


def test_an_operator_adds_and_edits_a_schedule_in_the_admin(murph, travel, log_in):
    operator, add = log_in("operator"), "/admin/coverage/schedule/add/"
    form = NIGHTS | {"channels": "help", "enabled": "on", "days_off": "24-26 Dec"}

    assert b"could be 06:00 or 18:00" in operator.post(add, form | {"when": "daily 6 to 9"}).content
    operator.cookies["murph_zone"] = "Asia/Tokyo"
    assert b"Tue 2 Mar 2021 02:00 JST to Tue 2 Mar 2021 17:00 JST" in operator.post(add, form, follow=True).content
    assert b"already exists" in operator.post(add, form).content
    operator.post(f"/admin/coverage/schedule/{Schedule.objects.get().pk}/change/", form | {"when": "24/7"})

    assert Schedule.objects.get().days_off == ["2021-12-24 to 2021-12-26"]
    assert covered()
    assert log_in("auditor").post(add, form).status_code == 403
