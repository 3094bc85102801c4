"""People and channels show by name wherever an operator looks, and a name stays text."""

import pytest

from coverage.models import Session
from tests.support import terminal
from tests.support.chats import ASKER, REVIEWER, TEAMMATE
from tests.support.handbook import QUESTION

NAME = "Zoë <b>Sample</b> <!channel>"
IN_A_PAGE = "Zoë &lt;b&gt;Sample&lt;/b&gt;"


@pytest.fixture
def run(murph, in_slack):
    in_slack.fake.users |= {ASKER: {"real_name": NAME}, TEAMMATE: {"real_name": "Robin Example"}}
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
