from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from coverage.models import Action, Reminder, Run
from review.models import Gap, SavedAnswer
from review.queue import corrections
from tests.support.handbook import FACT, QUESTION

CORRECTION = "We now delete them after 9 days."
WIFI = "What is the guest wifi network called?"


def correct(murph, text=CORRECTION, question=QUESTION, **where):
    run = murph.ask(question, **where)
    assert murph.decide(murph.review(run), text=text, remember=True).status_code == 200
    murph.settle()
    return run


def draft(murph, question=QUESTION, **where):
    return murph.ask(question, **where).action.text


@pytest.fixture
def slack_run(murph, slack):
    murph.cover("C1", "slack:T1")
    slack.mention(murph.http, QUESTION)
    murph.settle()
    run = Run.objects.get()
    murph.decide(murph.review(run))
    murph.settle()
    return Run.objects.get()


def test_a_saved_answer_outranks_the_document_that_it_corrects_until_it_expires(murph):
    murph.cover()
    correct(murph)

    assert CORRECTION in draft(murph, "For how long do we keep build logs?")
    assert "16 GB" in draft(murph, "How much memory does a CI runner have?")

    answer = SavedAnswer.objects.get()
    answer.expires_at = timezone.now() - timedelta(seconds=1)
    answer.save()
    assert FACT in draft(murph)


def test_a_correction_replaces_its_own_passage_and_no_other(murph):
    murph.write("ops/audit.md", "# Audit logs\n\nAudit logs are kept for 7 years.\n")
    murph.sync()
    murph.cover()
    correct(murph, "Build logs are kept for 9 days.")

    assert "7 years" in draft(murph, "How long are audit logs kept?")
    assert "45" not in draft(murph, "what's the retention for CI logs")


def test_a_correction_makes_other_drafts_of_the_old_passage_stale(murph):
    murph.cover()
    same, other = murph.ask("For how long do we keep build logs?"), murph.ask("Where do visitors park?")

    corrected = correct(murph)

    assert murph.replies(corrected) == [CORRECTION]
    assert "has since corrected" in murph.review(same)["stale"] and not murph.review(other)["stale"]


def test_a_saved_rewording_does_not_hold_up_its_own_reply(murph):
    murph.cover()

    assert murph.replies(correct(murph, "We keep them for 45 days.")) == ["We keep them for 45 days."]


def test_the_later_of_two_corrections_wins(murph):
    murph.cover()
    correct(murph)
    correct(murph, "Make that 3 days.")

    assert "Make that 3 days." in draft(murph)


def test_an_unedited_quote_is_saved_without_its_lead_in(murph):
    murph.cover()
    murph.decide(murph.review(murph.ask(QUESTION)), remember=True)
    murph.settle()

    assert SavedAnswer.objects.get().text.startswith(FACT)


def test_an_answer_for_the_team_never_reaches_outsiders(murph):
    for channel in ("help", "other", "shared"):
        murph.cover(channel)
    correct(murph)

    assert CORRECTION in draft(murph, channel="other")
    assert draft(murph, channel="shared", external=True) == ""


def test_an_answer_from_a_private_channel_stays_there_and_not_once_guests_join(murph, slack):
    slack.flags = {"is_private": True}
    murph.cover("C1", "slack:T1"), murph.cover()

    def ask_in_slack(**extra):
        slack.deliver(murph.http, slack.write(f"<@UMURPH> {QUESTION}"), **extra)
        murph.settle()
        return Run.objects.first()

    murph.decide(murph.review(ask_in_slack()), text=CORRECTION, remember=True)
    murph.settle()

    assert FACT in draft(murph)
    assert CORRECTION in ask_in_slack().action.text
    assert ask_in_slack(is_ext_shared_channel=True).action.text == ""


def test_with_no_saved_answer_a_run_pays_two_queries(murph):
    murph.cover()

    with CaptureQueriesContext(connection) as queries:
        murph.ask(QUESTION)

    assert sum("review_savedanswer" in query["sql"] for query in queries) == 2


def test_a_sent_reply_is_amended_in_place_and_then_retracted(murph, slack, slack_run, ann):
    url = f"/admin/review/queuedreply/{slack_run.action.pk}/correct/"
    [reply] = slack.posts("45 days")

    ann.post(url, revision=slack_run.action.revision, text=CORRECTION, remember="on")
    murph.settle()
    assert slack.posts("9 days") == [reply] and not slack.posts("45 days") and SavedAnswer.objects.exists()

    assert "since you looked" in ann.post(url, revision=slack_run.action.revision, verb="retract")
    ann.post(url, revision=Action.objects.get().revision, verb="retract")
    murph.settle()
    assert not slack.posts("9 days") and not SavedAnswer.objects.exists()


def test_a_retraction_that_the_platform_refuses_is_shown_and_can_be_tried_again(murph, slack, slack_run, ann):
    url = f"/admin/review/queuedreply/{slack_run.action.pk}/correct/"
    slack.faults["chat.delete"].append("cant_delete_message")

    ann.post(url, revision=slack_run.action.revision, verb="retract")
    murph.settle()
    assert "still shows the earlier reply" in ann.get(ann.url) and slack.posts("45 days")

    ann.post(url, revision=Action.objects.get().revision, verb="retract")
    murph.settle()
    assert "still shows" not in ann.get(ann.url) and not slack.posts("45 days")


def test_gaps_are_grouped_most_asked_first_and_closed_by_an_answer(murph, ann):
    murph.cover()
    for question in ("Who won the table tennis final?", WIFI, "what's the name of the guest wifi?"):
        murph.ask(question)
    murph.decide(murph.review(murph.ask(QUESTION)), "reject")
    murph.settle()

    ann.get("/admin/review/gap/")
    assert ann.shown(".m-tally") == ["2", "1", "1"] and "guest wifi" in ann.shown(".m-cover")[0]

    form = {"question": WIFI, "text": "The guest wifi network is called Lantern.", "audience": "team"}
    ann.post(ann.page.select_one(".m-verbs a")["href"], **form, expires_at_0="2099-01-01", expires_at_1="09:00")
    assert Gap.objects.count() == 2
    assert "Lantern" in draft(murph, "Which wifi network should guests use?")


def test_an_amendment_keeps_the_limits_on_its_saved_answer(murph, ann):
    murph.cover(), murph.cover("other")
    action = Action.objects.get(run=correct(murph))
    limits = {"audience": "channel", "expires_at": timezone.now() + timedelta(days=2), "owner": None}
    SavedAnswer.objects.update(**limits)

    corrections.amend(action.pk, "Make that 3 days.", by=ann.user.username, seen_revision=action.revision)
    murph.settle()

    assert SavedAnswer.objects.values(*limits).get() == limits
    assert "3 days" in draft(murph) and FACT in draft(murph, channel="other")


def test_a_retracted_promise_is_not_kept(murph):
    murph.cover(profile="yolo")
    action = murph.ask("Remind me in 2 hours to rotate the keys").action
    assert Reminder.objects.filter(due_at__isnull=False)

    corrections.retract(action.pk, by="ann", seen_revision=action.revision)

    assert not Reminder.objects.exists()
