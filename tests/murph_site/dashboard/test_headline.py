"""The dashboard is green only when a question would be heard and handled."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.utils import timezone

from coverage.connections import health
from coverage.models import CatchUp, Connection
from integrations.channels.base import Heartbeat
from murph_site.monitoring import heartbeat


@pytest.fixture
def dashboard(murph, log_in):
    """Returns the headline and what stands under it, once the checks that a look starts have run."""
    client = log_in("operator")

    def look(settle=True):
        heartbeat.beat()
        if settle:
            client.get("/admin/")
            murph.settle()
        page = unescape(client.get("/admin/").text)
        obstacles = re.findall(r'obstacle">.*?<p>(.*?)</p>', page)
        return re.search(r'"m-headline" role="status">(.*?)<', page)[1], " ".join(obstacles)

    yield look
    heartbeat.forget()


@pytest.fixture
def heard(slack):
    health.beat(Heartbeat("slack", {"slack:T1": "Example"}, True))
    return slack


def test_it_turns_green_only_after_the_channel_was_read(murph, heard, dashboard):
    assert dashboard() == ("Murph is off duty", "")
    murph.cover("C1", "slack:T1")

    assert dashboard(settle=False)[0] == "Murph is getting ready"
    assert dashboard() == ("Murph is covering", "")


def test_with_no_worker(murph, log_in):
    murph.cover()
    heartbeat.forget()

    assert "Murph is not running" in log_in("operator").get("/admin/").text


def test_with_a_refused_token_or_no_listener(murph, heard, dashboard):
    murph.cover("C1", "slack:T1")

    Connection.objects.update(seen_at=timezone.now() - timedelta(minutes=5))
    assert dashboard()[1].startswith("Murph is not connected to Slack.")
    health.fail("slack", "SLACK_BOT_TOKEN does not work.", for_good=False)
    assert dashboard() == ("Murph cannot cover", "Murph cannot hear Slack. SLACK_BOT_TOKEN does not work.")


@pytest.mark.parametrize(
    ("workspace", "channel", "problem"),
    [
        ("slack:T9", "C1", "Murph is not in the workspace slack:T9."),
        ("slack:T1", "general", "Murph cannot read #general."),
        ("discord:1", "2", "Discord has no token."),
    ],
)
def test_with_a_place_that_does_not_exist(murph, heard, dashboard, workspace, channel, problem):
    murph.cover(channel, workspace)

    headline, why = dashboard()

    assert (headline, why[: len(problem)]) == ("Murph cannot cover", problem)


def test_in_a_channel_until_murph_is_invited(murph, heard, dashboard):
    heard.channels["C2"] = {"name": "sales", "is_member": False}
    murph.cover(workspace="slack:T1", channels=["C1", "C2"])

    headline, why = dashboard()
    assert (headline, "/invite @Murph" in why) == ("Murph covers only some channels", True)

    heard.channels["C2"]["is_member"] = True
    CatchUp.objects.update(asked_at=timezone.now() - timedelta(minutes=1))
    assert dashboard() == ("Murph is covering", "")


def test_where_no_source_may_be_read(murph, dashboard):
    murph.configure(sources={"handbook": murph.config["sources"]["handbook"] | {"channels": ["other"]}})
    murph.cover()

    assert dashboard()[1].startswith("No source may be read in #help.")


def test_new_here_goes_once_something_is_covered(murph, log_in):
    admin = log_in(superuser=True)
    assert "New here?" in admin.get("/admin/").text

    murph.cover()

    assert "New here?" not in admin.get("/admin/").text
