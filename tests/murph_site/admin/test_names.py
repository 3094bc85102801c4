"""People and channels show by name wherever an operator looks, and a name stays text."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from coverage.models import Channel, Memory, Message, Run, Schedule, Session
from integrations.channels import listing, names
from integrations.models import Listing
from safety.models import Screened
from tests.support import terminal
from tests.support.chats import ASKER, REVIEWER, TEAMMATE, at_work_now
from tests.support.handbook import QUESTION

NAME = "Zoë <b>Sample</b> <!channel>"
IN_A_PAGE = "Zoë &lt;b&gt;Sample&lt;/b&gt;"


@pytest.fixture
def run(murph, in_slack):
    in_slack.fake.users |= {ASKER: {"real_name": NAME}, TEAMMATE: {"real_name": "Robin Example"}}
    in_slack.fake.channels["CREVIEWS"] = {"name": "reviews"}
    murph.configure(review_cards={in_slack.workspace: in_slack.add_reviewers_channel()})
    terminal.run("doctor")
    in_slack.cover()
    in_slack.ask("Where do visitors park?", actor=REVIEWER)
    return in_slack.ask(QUESTION)


def test_pages_show_and_find_names(run, log_in):
    admin = log_in(superuser=True)
    pages = ["", f"coverage/run/{run.pk}/change/", f"review/brief/{run.session_id}/change/"]
    pages += [f"review/queuedreply/{run.action.pk}/change/", "coverage/run/?q=zoe", "coverage/run/?q=%40ZOE+%23help"]

    for page in pages:
        text = admin.get(f"/admin/{page}", follow=True).text
        assert (IN_A_PAGE in text, "#help" in text, "<b>Sample" in text) == (True, True, False), page
    assert "visitors park" not in text
    assert "Example (Slack)" in admin.get("/admin/coverage/session/").text


def test_more_rows_take_no_more_queries(run, murph, in_slack, log_in):
    def queries():
        with CaptureQueriesContext(connection) as made:
            for page in ("coverage/run/", f"review/brief/{run.session_id}/change/"):
                assert admin.get(f"/admin/{page}").status_code == 200
        return len(made)

    admin, counts = log_in(superuser=True), []
    murph.ok("POST", "/teammates", {"workspace": in_slack.workspace, "actor": TEAMMATE, "hours": at_work_now()})
    for _ in range(2):
        in_slack.ask("Who won the office table tennis final?")
        Channel.objects.update(name="")
        queries()
        counts.append(queries())

    assert counts[0] == counts[1]


def test_a_card_names_the_asker_and_notifies_nobody(run, in_slack):
    [card] = in_slack.fake.posts("45 days")

    assert "Zoë" in in_slack.text(card)
    assert not in_slack.notifies(card)


def test_the_cli_shows_and_takes_names_and_its_json_keeps_ids(run):
    assert [each["from"] for each in terminal.data("runs", "list", "--from", "zoe", "--channel", "#help")] == [NAME]
    assert NAME in terminal.ok("review", "show", run.action.pk)

    started = terminal.data("sessions", "start", "for 2h", "--workspace", "Example", "--channel", "help")

    assert (started["workspace"], started["channels"]) == ("slack:T1", ["C1"])
    assert "#help" in terminal.ok("sessions", "list")


def test_a_session_is_set_up_by_name(run, log_in):
    form = {"workspace": "Example", "channels": "#help", "urgent_contact": "robin example", "end": "2 hours"}

    assert log_in(superuser=True).post("/admin/coverage/session/add/", form).status_code == 302

    assert Session.objects.values_list("workspace", "channels", "urgent_contact")[0] == ("slack:T1", ["C1"], TEAMMATE)


def test_a_card_and_the_lists_show_the_question_that_was_pointed_at(run, in_slack, log_in):
    in_slack.ask("^", thread=in_slack.say("Where do our visitors park?", actor=TEAMMATE, mention=False))

    assert in_slack.fake.posts("*Robin Example:* Where do our visitors park?")
    for page in (f"review/queuedreply/{run.action.pk}/change/", "coverage/run/"):
        assert "Where do our visitors park?" in log_in(superuser=True).get(f"/admin/{page}").text


def test_erasure_takes_a_name_out_of_other_peoples_messages_for_good(murph, platform):
    if platform.key == "ts":
        platform.fake.users[TEAMMATE] = {"real_name": f"user{TEAMMATE}"}
    platform.cover()
    platform.ask("Where do visitors park?", actor=TEAMMATE)
    run = platform.ask(f"{platform.name(TEAMMATE)} and me@user{TEAMMATE}.example ask: {QUESTION}")
    assert run.message.text.startswith(f"@user{TEAMMATE} and")

    terminal.ok("erase", platform.workspace, f"user{TEAMMATE}", "--yes")

    copies = [Message.objects.get(run=run).text, Run.objects.get().case["question"], Screened.objects.get().text]
    assert set(copies) == {f"@(erased) and me@user{TEAMMATE}.example ask: {QUESTION}"}
    listing.keep(platform.workspace)
    Listing.objects.update(due_at=timezone.now())
    murph.decide(murph.review(run))
    murph.settle()
    assert names.person(platform.workspace, TEAMMATE) == TEAMMATE
    assert not Message.objects.filter(text__startswith=f"@user{TEAMMATE}").exists()


def test_someone_who_may_only_look_can_open_a_schedule_and_a_note(murph, log_in):
    schedule = Schedule.objects.create(name="nights", when="every day", workspace="web", channels=["help"])
    note = Memory.objects.create(workspace="web", text="CI means the build farm.")

    for page in (f"schedule/{schedule.pk}", f"memory/{note.pk}"):
        assert log_in("auditor").get(f"/admin/coverage/{page}/change/").status_code == 200
