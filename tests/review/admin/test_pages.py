"""The dashboard, the activity pages and the playground."""

import time

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from coverage.models import Run
from integrations.host import config
from integrations.index import status
from integrations.models import SourceStatus
from review import briefs
from review.learning import approval_rates
from review.models import Brief, Gap
from tests.support.handbook import FACT, QUESTION

ACTIVITY, SILENCE, PLAYGROUND = "/admin/coverage/run/", "/admin/coverage/message/", "/admin/coverage/thread/"
UNKNOWN = "Who won the table tennis final?"
LISTS = [
    "/admin/",
    ACTIVITY,
    SILENCE,
    *(f"/admin/review/{name}/" for name in ("queuedreply", "gap", "decision", "brief")),
]


def test_the_dashboard_shows_coverage_the_queue_outcomes_and_health(murph, operator):
    murph.cover(profile="grounded"), murph.cover("reviewed")
    murph.ask(QUESTION), murph.ask(UNKNOWN), murph.ask(QUESTION, channel="reviewed")
    SourceStatus.objects.update(error="The folder is gone.")
    config.path().write_text("modle: {}")

    page = operator.get("/admin/")

    assert operator.shown(".m-figures b")[:2] == ["1", "3"]
    assert operator.shown(".legend a") == ["Sent 1", "Queued 1", "Abstained 1"]
    assert all(text in page for text in ("#reviewed", "The folder is gone.", "modle"))
    assert "Murph is paused" in operator.post("/admin/coverage/session/pause/", from_dashboard="")


def test_the_dashboard_shows_a_source_whose_reads_fail(murph, operator):
    status.note_failures({"handbook": "The token was revoked."})

    assert "The token was revoked." in operator.get("/admin/")


def test_the_dashboard_shows_a_role_only_what_it_may_see(murph, log_in):
    murph.cover()
    murph.ask(QUESTION)

    for groups in ((), ("pattern approver",)):
        page = log_in(*groups).get("/admin/").content.decode()
        assert not any(text in page for text in (QUESTION, "#help", "handbook"))


def test_activity_is_searched_and_filtered(murph, operator):
    murph.cover(), murph.cover("other")
    other = murph.ask(UNKNOWN, channel="other", actor="tess")
    murph.ask(QUESTION)

    def found(query):
        operator.get(f"{ACTIVITY}?{query}")
        return operator.shown("#runs .m-cover")

    assert found("") == [QUESTION, UNKNOWN]
    assert found("q=LOGS+build") == found("outcome=queued") == [QUESTION]
    assert (
        found("q=@tess") == found(f"channel={other.thread.channel_id}") == found(f"before={other.pk + 1}") == [UNKNOWN]
    )
    assert found("q=%25") == []
    assert found("before=x&channel=99999999999999999999&q=%00") == [QUESTION, UNKNOWN]


def test_a_run_is_drawn_as_a_timeline(murph, operator):
    murph.cover(profile="grounded")

    operator.get(f"{ACTIVITY}{murph.ask(QUESTION).pk}/change/")

    steps = operator.shown(".m-timeline strong")
    assert (steps[0], steps[-1]) == ("Received", "Sent") and "Checked the quotes" in steps


def test_murphs_markdown_is_shown_without_its_html_or_links(murph, operator):
    murph.cover()
    run = murph.ask(QUESTION)
    murph.decide(murph.review(run), text="**Soon** <img src=x> [here](javascript:alert(1)) ![](http://example.com/a)")
    murph.settle()

    operator.get(f"{ACTIVITY}{run.pk}/change/")

    assert [tag.name for tag in operator.page.select(".m-prose *")] == ["p", "strong"]


def test_a_pasted_link_says_why_there_was_no_reply(murph, slack, operator):
    def why(ts, channel="C1"):
        operator.get(f"{SILENCE}?link=https://acme.slack.com/archives/{channel}/p{ts.replace('.', '')}")
        return operator.shown("[role=status] h2")[0]

    early = slack.mention(murph.http, QUESTION, ts=f"{time.time() - 600:.6f}")
    murph.cover("C1", "slack:T1")
    asked, chatter = slack.mention(murph.http, UNKNOWN), slack.write("Lunch?", user="UOTHER")
    slack.deliver(murph.http, chatter)
    murph.settle()
    soon = f"{time.time() + 60:.6f}"

    assert why(early["ts"]) == "No session covers this channel."
    assert why(asked["ts"]) == Run.objects.get().reason
    assert "does not mention Murph" in why(chatter["ts"])
    assert "never reached Murph" in why(soon) and "no session covered" in why(soon, "C2")
    assert "no session covered" in operator.get(f"{SILENCE}?link=https://discord.com/channels/1/2/1200000000000000000")
    assert "not a link to a message" in operator.get(f"{SILENCE}?link=hello")


def test_the_playground_chats_through_the_web_channel(murph, operator, log_in):
    operator.post(PLAYGROUND, text=QUESTION, profile="grounded")
    murph.settle()
    assert FACT in operator.get(operator.url)

    operator.post(operator.url, text="How much memory does a CI runner have?", profile="default")
    murph.settle()
    assert "The session reviews every reply." in operator.get(operator.url)
    assert Run.objects.values("thread").distinct().order_by().count() == 1
    assert log_in("auditor").post(PLAYGROUND, {"text": QUESTION, "profile": "yolo"}).status_code == 403


def test_the_playground_shows_a_review_and_counts_in_no_gap_brief_or_rate(murph, operator):
    for question in (QUESTION, UNKNOWN):
        operator.post(operator.url if question == UNKNOWN else PLAYGROUND, text=question, profile="default")
        murph.settle()
    thread, run = operator.url, Run.objects.last()
    murph.decide(murph.review(run), "reject")
    murph.ok("POST", f"/sessions/{run.session_id}/stop")
    briefs.announce_ended()
    murph.settle()

    operator.get(thread)
    assert operator.shown(".m-fate .m-badge") == ["Rejected", "Abstained"]
    assert not (Gap.objects.exists() or Brief.objects.exists()) and approval_rates.by_channel_and_topic() == ([], [])
    assert "playground" not in operator.get("/admin/review/brief/")
    assert murph.ok("POST", "/policy/replay", {"profile": "yolo", "session": run.session_id})["replayed"] == 0


def test_the_dashboard_counts_a_reviewed_reply_by_its_result(murph, operator):
    murph.cover()
    for verb in ("approve", "approve", "reject", "retire"):
        murph.decide(murph.review(murph.ask(QUESTION)), verb)
    murph.settle()

    operator.get("/admin/")

    assert operator.shown(".legend a") == ["Sent 2", "Rejected 1", "Retired 1"]
    assert murph.ok("GET", "/runs?result=sent")["count"] == 2 and murph.ok("GET", "/runs?outcome=sent")["count"] == 0


def test_only_people_who_can_review_are_offered_as_reviewers(murph, operator, ann, bob, log_in):
    log_in("auditor")
    User.objects.filter(pk=bob.user.pk).update(is_active=False)

    for form in ("session", "schedule"):
        operator.get(f"/admin/coverage/{form}/add/")
        assert operator.shown("label:has([name=reviewers])") == [ann.user.username]


@pytest.mark.parametrize("url", LISTS[:2] + LISTS[3:])
def test_an_empty_page_says_what_to_do_next(operator, url):
    operator.get(url)

    assert operator.shown(".m-empty a")


def test_no_page_makes_more_queries_as_it_fills(murph, log_in):
    session, client = murph.cover(), log_in(superuser=True)

    def fill_and_count(number):
        murph.cover(f"own{number}", profile="grounded")
        murph.ask(QUESTION, channel=f"own{number}"), murph.say(QUESTION, channel=f"uncovered{number}")
        murph.decide(murph.review(murph.ask(QUESTION)), remember=True)
        murph.ask("How much memory does a CI runner have?"), murph.ask([UNKNOWN, "Is the canteen open?"][number % 2])
        counts = {}
        for url in [*LISTS, "/admin/review/savedanswer/", f"/admin/review/brief/{session}/change/"] * 2:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url, follow=True).status_code == 200
            counts[url] = len(queries)
        return counts

    assert fill_and_count(0) == fill_and_count(1)
