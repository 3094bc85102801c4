from datetime import timedelta

import pytest
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import User
from django.utils import timezone

from coverage.models import Schedule, Session, Teammate
from integrations.channels import names
from tests.support import terminal
from tests.support.chats import REVIEWER, TEAMMATE

HOURS = "weekdays 09:00 to 17:00"

pytestmark = pytest.mark.usefixtures("clock")


def test_a_person_with_no_account_sets_their_own_hours_in_chat(platform):
    assert "not a teammate yet" in platform.command("subjects Kafka", TEAMMATE)

    platform.command(f"hours {HOURS} Europe/Lisbon", TEAMMATE)
    platform.command("subjects Kafka, billing", TEAMMATE)
    platform.command("off 24-26 Mar", TEAMMATE)
    shown = platform.command("off 1 Apr", TEAMMATE)

    assert "Europe/Lisbon" in shown and "Kafka, billing" in shown and "2027-03-24 to 2027-03-26, 2027-04-01" in shown
    assert "is at work until" in platform.command("team", REVIEWER)
    assert "cannot read" in platform.command("hours whenever", TEAMMATE)
    assert "Only an operator" in platform.command("subjects Kafka, Pay", TEAMMATE)
    assert Teammate.objects.get().subjects == ["Kafka", "billing"]
    platform.command("leave", TEAMMATE)
    assert not Teammate.objects.exists()


def test_a_company_account_takes_a_sensitive_topic_only_after_a_recent_sign_in(platform):
    SocialAccount.objects.create(user=platform.link(REVIEWER, "operator"), provider="https://id.example.com", uid="1")
    platform.command(f"hours {HOURS}", REVIEWER)

    User.objects.update(last_login=timezone.now() - timedelta(days=8))
    assert "Sign in" in platform.command("subjects pay", REVIEWER)
    assert Teammate.objects.get().subjects == []
    User.objects.update(last_login=timezone.now() - timedelta(days=6))
    platform.command("subjects pay", REVIEWER)
    assert Teammate.objects.get().subjects == ["pay"]


def test_hours_with_no_zone_are_on_the_persons_own_clock(in_slack):
    in_slack.fake.users[TEAMMATE] = {"tz": "Asia/Tokyo"}

    assert "Asia/Tokyo" in in_slack.command(f"hours {HOURS}", TEAMMATE)


def test_nobody_joins_or_sees_the_team_from_a_channel_with_outsiders(platform):
    platform.admit_outsiders()

    assert all("no guests or outsiders" in platform.command(text, TEAMMATE) for text in (f"hours {HOURS}", "team"))


def test_the_start_command_turns_the_ways_in_on(platform):
    platform.link(REVIEWER, "operator")

    platform.command("start for 2h +mentions +questions=5", REVIEWER)

    assert list(Session.objects.values_list("answers_for_away", "unanswered_minutes")) == [(True, 5)]


def test_the_admin_picks_a_teammate_by_name_once(murph, in_slack, log_in):
    names.remember(in_slack.workspace, names.Kind.PERSON, {TEAMMATE: ["Kim Sample"]})
    in_slack.fake.users[TEAMMATE] = {"real_name": "Kim Sample"}
    operator, page = log_in("operator"), "/admin/coverage/teammate/"
    form = {"workspace": in_slack.workspace, "actor": "kim sample", "hours": f"{HOURS} UTC", "enabled": "on"}
    assert "cannot read" in operator.post(f"{page}add/", form | {"hours": "mostly"}).text

    operator.post(f"{page}add/", form)

    assert "already a teammate" in operator.post(f"{page}add/", form).text
    teammate = Teammate.objects.get(actor=TEAMMATE)
    assert "At work until" in operator.get(f"{page}?q=kim").text
    in_slack.cover()
    in_slack.ask("Who won the office table tennis final?")
    assert log_in("auditor").get(f"{page}{teammate.pk}/change/").status_code == 200
    operator.post(f"{page}{teammate.pk}/delete/", {"post": "yes"})
    assert not Teammate.objects.exists()


def test_the_cli_changes_only_what_it_is_given(murph):
    where = ("--workspace", "web")
    assert "needs working hours" in terminal.refusal("teammates", "set", "ann", *where)
    terminal.ok("teammates", "set", "ann", "--hours", f"{HOURS} UTC", "--subject", "Kafka", *where)

    ann = terminal.data("teammates", "set", "ann", "--off", "3 Mar")

    assert (ann["subjects"], ann["days_off"], ann["at_work"]) == (["Kafka"], ["2027-03-03"], False)
    assert terminal.data("teammates", "set", "ann", "--off", "")["at_work"]
    terminal.ok("teammates", "remove", "ann")
    assert terminal.data("teammates", "list") == []


@pytest.mark.parametrize(
    ("fields", "status"),
    [({}, 409), ({"hours": "soon"}, 422), ({"workspace": "irc"}, 422), ({"calendars": ["none"]}, 422)],
)
def test_the_api_refuses_a_twin_and_what_it_cannot_read(murph, add, fields, status):
    add("ann")

    body = {"workspace": "web", "actor": "ann", "hours": HOURS} | fields

    assert murph.call("POST", "/teammates", body).status_code == status


def test_the_week_shows_where_murph_is_alone_and_where_nobody_is(murph, add, log_in):
    add("ann", f"{HOURS} UTC")
    when = "weekdays 18:00 to 09:00 UTC, and weekends"
    murph.ok("POST", "/schedules", {"name": "nights", "workspace": "web", "channels": ["help"], "when": when})

    found = terminal.data("teammates", "holes")

    holes = [(each["start"][8:16], each["end"][8:16]) for each in found if not each["murph_covers"]]
    assert holes == [(f"{day:02}T17:00", f"{day:02}T18:00") for day in (3, 4, 5, 8, 9)]
    page = log_in("auditor").get("/admin/coverage/teammate/week/").text
    assert "5 holes" in page and "Murph alone: Fri 5 Mar 2027 18:00 UTC to Mon 8 Mar 2027 09:00 UTC" in page
    assert log_in("pattern approver").get("/admin/coverage/teammate/week/").status_code == 403


def test_the_cli_and_the_api_set_a_sessions_urgent_contact_and_reviewers(murph, in_slack):
    reviewer = in_slack.link(REVIEWER, "reply reviewer").username
    auditor = in_slack.link(TEAMMATE, "auditor").username
    start = ("sessions", "start", "for", "2h", "--workspace", "web", "--channel", "help")

    started = terminal.data(*start, "--urgent-contact", "oncall", "--reviewer", reviewer)
    assert (started["urgent_contact"], started["reviewers"]) == ("oncall", [reviewer])
    changed = murph.ok("PATCH", f"/sessions/{started['id']}/contacts", {"urgent_contact": "boss"})
    assert (changed["urgent_contact"], changed["reviewers"]) == ("boss", [reviewer])
    assert terminal.data("sessions", "contacts", started["id"], "--reviewer", "")["reviewers"] == []

    assert murph.ok("GET", f"/sessions/{murph.cover(reviewers=[reviewer])}")["reviewers"] == [reviewer]
    assert "may review" in terminal.refusal(*start, "--reviewer", auditor)


def test_the_admin_changes_an_open_sessions_urgent_contact(murph, log_in):
    session = murph.cover()

    log_in("operator").post(f"/admin/coverage/session/{session}/change/", {"urgent_contact": "boss"})

    assert Session.objects.get().urgent_contact == "boss"


def test_a_schedule_gives_its_sessions_their_contacts_and_ways_in(murph):
    murph.ok("POST", "/schedules", {"name": "always", "workspace": "web", "channels": ["help"], "when": "every day"})

    options = ("--urgent-contact", "boss", "--away-person", "dana", "--answer-mentions", "--unanswered-minutes", "5")
    terminal.ok("sessions", "edit-schedule", "always", *options)

    session = Schedule.objects.get().sessions.active().get()
    assert (session.urgent_contact, session.answers_for_away, session.unanswered_minutes) == ("boss", True, 5)
