from unittest.mock import Mock

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from coverage.models import Action
from integrations.channels import names
from integrations.jobs import jobs
from integrations.retrieval import reading
from review.models import Decision, DeskItem
from review.queue import desk, freshness
from tests.support.chats import TEAMMATE
from tests.support.handbook import FACT, HANDBOOK, QUESTION

RUNNERS = "How much memory does a CI runner have?"


@pytest.fixture
def run(murph):
    murph.cover()
    return murph.ask(QUESTION)


def state(run):
    return Action.objects.get(run=run).state


def recheck_queue():
    freshness.group_and_recheck()
    DeskItem.objects.update(next_check_at=timezone.now())
    freshness.group_and_recheck()


def test_one_screen_holds_the_thread_the_draft_its_quote_and_why_it_waits(run, ann):
    page = ann.open()

    assert QUESTION in page and "The session reviews every reply." in page
    assert FACT in ann.shown("textarea")[0] and FACT in ann.shown("mark")[0]
    assert "handbook · ci/logs.md" in page
    assert ann.shown(".desk-why .m-badge") == ["Manual review", "Clear"]


def test_a_decision_waits_for_an_undo_and_the_edit_outlives_it(murph, run, ann):
    ann.open()
    url = ann.url
    assert "The queue is clear" in ann.press("approve", text="Six weeks or so.")
    murph.settle(skip_seconds=0)
    assert murph.replies(run) == []

    ann.post(url, verb="undo")
    murph.settle()
    assert murph.replies(run) == [] and not Decision.objects.exists()

    ann.press("approve")
    murph.settle()
    assert murph.replies(run) == ["Six weeks or so."]
    assert "too late" in ann.post(url, verb="undo")


def test_a_refused_edit_is_not_lost(run, ann):
    ann.open()

    assert "A reply may have 12,000 characters" in ann.press("approve", text="word " * 3000)
    assert ann.shown("textarea")[0].count("word") == 3000


def test_two_reviewers_are_given_different_drafts(murph, run, ann, bob):
    murph.ask(RUNNERS)

    ann.open(), bob.open()

    assert (ann.shown(".desk-thread .m-text"), bob.shown(".desk-thread .m-text")) == ([QUESTION], [RUNNERS])
    assert f"{ann.user} has this draft open" in bob.open(run)
    assert "Take it over first" in bob.press("reject")
    bob.press("take_over")
    assert f"{bob.user} has this draft open" in ann.press("approve")
    murph.settle()
    assert state(run) == "queued"


def test_nobody_else_can_decide_or_undo_while_an_undo_is_possible(murph, run, ann, bob):
    item = murph.review(run)
    ann.open()
    url = ann.url
    ann.press("reject")

    assert murph.decide(item).status_code == 409
    assert "too late" in bob.post(url, verb="undo")
    murph.settle()
    assert state(run) == "rejected"


def test_an_assigned_draft_goes_to_its_assignee(run, ann, bob):
    ann.open()

    assert "The rest is with others" in ann.press("assign", assignee=bob.user.pk)
    assert QUESTION in bob.get("/admin/review/queuedreply/?mine") and bob.shown("#desk-send")


def test_an_auditor_looks_but_neither_decides_nor_holds(run, log_in):
    auditor, url = log_in("auditor"), f"/admin/review/queuedreply/{run.action.pk}/change/"

    assert b"desk-send" not in auditor.get(url).content
    assert auditor.post(url, {"verb": "approve", "version": 1, "text": "Hi"}).status_code == 403
    assert log_in("pattern approver").get(url).status_code == 403
    assert not DeskItem.objects.exists()


def test_similar_questions_stand_together(murph, run):
    murph.ask(RUNNERS)
    murph.ask("For how many days do we keep the build logs?")

    freshness.group_and_recheck()

    first, second, third = desk.queue()
    assert first.group == second.group != third.group and third.question == RUNNERS


def test_a_stale_draft_names_who_wrote_since_and_not_their_id(in_slack):
    in_slack.cover()
    run = in_slack.ask(QUESTION)
    names.remember(in_slack.workspace, names.Kind.PERSON, {TEAMMATE: ["*Tess*"]})

    in_slack.say("It is a week now.", actor=TEAMMATE, thread=run.thread.key, mention=False)

    assert freshness.staleness(Action.objects.get()).startswith("Tess has since written")


def test_a_teammates_answer_makes_the_draft_stale_and_it_can_be_retired(murph, run, ann):
    murph.say("It is a week now.", thread=run.thread.key, actor="tess", mention=False)

    assert "Stale. tess has since written in the thread" in ann.open()
    ann.press("retire")
    murph.settle()

    assert state(run) == "retired" and murph.replies(run) == []


def test_a_reviewer_hears_that_the_thread_moved_during_the_undo(murph, run, ann):
    murph.ask(RUNNERS)
    ann.open()
    ann.press("approve", text="Six weeks or so.")
    murph.say("It is a week now.", thread=run.thread.key, actor="tess", mention=False)
    murph.settle()

    assert "did not go through" in ann.open()
    ann.open(run)
    assert ann.shown("textarea") == ["Six weeks or so."] and murph.replies(run) == []


@pytest.mark.parametrize(("verb", "ends"), [("reject", "rejected"), ("retire", "retired")])
def test_a_draft_that_was_turned_down_stays_so_if_it_goes_stale_during_the_undo(murph, run, ann, verb, ends):
    ann.open()
    ann.press(verb)
    murph.say("It is a week now.", thread=run.thread.key, actor="tess", mention=False)
    murph.settle()

    assert state(run) == ends


def test_a_missed_edit_is_found_in_the_background_and_redrafted(murph, slack, ann):
    murph.cover("C1", "slack:T1", profile="default")
    asked = slack.mention(murph.http, QUESTION)
    murph.settle()
    asked["text"] = f"<@UMURPH> {RUNNERS}"

    recheck_queue()
    assert "Stale. The question was edited" in ann.open()
    ann.press("redraft")
    murph.settle()

    assert "Stale" not in ann.open() and "16 GB" in ann.shown("textarea")[0]
    assert not slack.posts("16 GB")


def test_a_redraft_is_never_sent_unreviewed(murph, ann):
    murph.cover()
    run = murph.ask(QUESTION)
    murph.ok("POST", f"/sessions/{run.session_id}/stop")
    murph.cover(profile="grounded")

    ann.open()
    ann.press("redraft")
    murph.settle()

    assert state(run) == "queued" and murph.replies(run) == []


def test_a_quote_that_left_its_source_is_noticed_while_it_waits(murph, run, ann):
    item = murph.review(run)
    murph.write("ci/logs.md", "# Build logs\n\nBuild logs are kept for 7 days.\n")

    recheck_queue()

    assert murph.decide(item).status_code == 409
    assert "Stale. The quote is no longer in “Build logs”" in ann.open()
    ann.press("redraft")
    murph.settle()
    assert "Stale" not in ann.open() and "7 days" in ann.shown("textarea")[0]


def test_rechecks_parse_a_document_only_when_it_has_changed(murph, run, monkeypatch):
    monkeypatch.setattr(reading, "split", split := Mock(wraps=reading.split))
    looks = []
    for text in (None, None, "Kept for 7 days.", None, HANDBOOK["ci/logs.md"], None):
        if text:
            murph.write("ci/logs.md", text)
        recheck_queue()
        looks.append((split.call_count, bool(Action.objects.get().citations[0].stale)))

    assert looks == [(0, False), (0, False), (1, True), (1, True), (2, False), (2, False)]


def test_a_recheck_that_finds_nothing_leaves_the_version_alone(murph, run):
    item = murph.review(run)

    recheck_queue()

    assert DeskItem.objects.get().checked_at and murph.decide(item).status_code == 200


def test_a_deleted_document_stops_an_approved_reply_until_it_is_approved_again(murph, run, ann):
    murph.decide(murph.review(run))
    (murph.folder / "ci/logs.md").unlink()
    murph.settle()

    assert murph.replies(run) == [] and "is gone" in ann.open()
    assert ann.shown(".desk-why .m-badge")[0] == "Evidence"

    ann.press("approve")
    murph.settle()
    assert FACT in murph.replies(run)[0] and Action.objects.get().citations == []


def test_an_old_draft_does_not_come_back_as_the_reviewers_edit(murph, run, ann, bob):
    ann.open()
    murph.write("ci/logs.md", "# Build logs\n\nBuild logs are kept for 7 days.\n")
    bob.open(run), bob.press("take_over"), bob.press("redraft")
    murph.settle()

    assert "changed since you looked" in ann.press("approve")
    assert "7 days" in ann.shown("textarea")[0]


def test_undoing_a_plain_approval_leaves_no_edit(run, ann):
    ann.open()
    url = ann.url
    ann.press("approve")

    ann.post(url, verb="undo")

    assert ann.shown("textarea") and not ann.shown("textarea[data-typed]")


def test_a_hold_binds_the_api_until_it_takes_over(murph, run, ann):
    ann.open()

    refused = murph.decide(murph.review(run))

    assert refused.status_code == 409 and f"{ann.user} has this draft open" in refused.json()["detail"]
    assert murph.decide(murph.review(run), take_over=True).status_code == 200


def test_opening_a_draft_during_its_undo_does_not_stop_the_decision(murph, run, ann, bob):
    ann.open()
    ann.press("approve")

    bob.open(run)
    murph.settle()

    assert state(run) == "sent"


def test_undo_takes_the_last_decision_while_an_earlier_one_is_carried_out(murph, run, ann):
    last = murph.ask(RUNNERS)
    ann.open(), ann.press("approve"), ann.press("reject")

    DeskItem.objects.filter(pk=run.action.pk).update(due_at=timezone.now() + jobs.LEASE)

    assert desk.undoable(ann.user.username).first().pk == last.action.pk


def test_an_edit_outlives_a_rejection_that_is_undone(run, ann):
    ann.open()
    url = ann.url
    ann.press("reject", text="Six weeks or so.")

    ann.post(url, verb="undo")

    assert ann.shown("textarea") == ["Six weeks or so."]


def test_a_draft_of_a_disabled_assignee_goes_to_the_others(run, ann, bob):
    ann.open(), ann.press("assign", assignee=bob.user.pk)

    User.objects.filter(pk=bob.user.pk).update(is_active=False)

    assert QUESTION in ann.open() and ann.shown("#desk-send")
