import json
import shutil
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from coverage.loop import time_limit
from coverage.models import Message, Run, RunEvent
from tests.fakes.anthropic import classification
from tests.fakes.slack import CHANNEL, WORKSPACE
from tests.support.handbook import FACT, HANDBOOK, QUESTION


def test_a_rate_limit_on_the_audience_check_only_delays_the_answer(murph, in_slack):
    in_slack.cover()
    in_slack.fake.faults["conversations.info"] = [429]

    assert FACT in in_slack.ask(QUESTION).action.text


@pytest.mark.parametrize(("fault", "cause"), [(429, "rate-limiting"), ("missing_scope", "missing_scope")])
def test_an_audience_that_cannot_be_checked_is_the_reason_and_the_run_can_be_retried(murph, in_slack, fault, cause):
    in_slack.cover()
    in_slack.fake.faults["conversations.info"] = [fault] * 20

    run = in_slack.ask(QUESTION)

    assert run.outcome == "failed" and "could not check who reads" in run.reason and cause in run.reason
    in_slack.fake.faults.clear()
    murph.ok("POST", f"/runs/{run.pk}/retry")
    murph.settle()
    assert FACT in Run.objects.get().action.text


@pytest.mark.parametrize("mount_point", [False, True])
def test_an_unmounted_folder_is_not_an_empty_one(murph, mount_point):
    murph.cover()
    away = shutil.move(murph.folder, murph.folder.with_name("away"))
    if mount_point:
        murph.folder.mkdir()
    status = murph.sync()
    assert status.error and status.documents == len(HANDBOOK)
    failed = murph.ask(QUESTION)
    assert failed.outcome == "failed" and "could not read handbook" in failed.reason and "mounted" in failed.reason

    waiting = murph.say(QUESTION)
    murph.work(Run)
    away.rename(murph.folder)
    murph.settle()

    assert FACT in Run.objects.get(pk=waiting["run"]).action.text


def test_a_source_that_was_never_read_is_not_one_without_the_answer(murph, tmp_path):
    murph.configure(sources={"share": {"kind": "folder", "path": str(tmp_path / "nowhere")}})
    murph.sync("share")
    murph.cover()

    assert "could not read share" in murph.ask(QUESTION).reason


def test_a_question_during_a_first_sync_waits_for_it_or_fails_with_that_reason(murph):
    murph.configure(sources={"share": {"kind": "folder", "path": str(murph.folder)}})
    murph.cover()
    failed = murph.ask(QUESTION)
    assert (failed.outcome, failed.reason) == ("failed", "Murph had not finished its first sync of share.")

    waiting = murph.say(QUESTION)
    murph.work(Run)
    murph.sync("share")
    murph.settle()

    assert FACT in Run.objects.get(pk=waiting["run"]).action.text
    assert murph.ask("Who won the table tennis final?").outcome == "abstained"


def test_a_superseded_question_outlasts_a_busy_thread(murph, model):
    murph.cover()
    first = murph.say(QUESTION)
    for step in range(20):
        murph.say(f"Step {step} passed.", actor="ci", thread=first["id"], mention=False)

    murph.ask("It is for the audit.", thread=first["id"])

    [request] = model.requests["Draft"]
    assert json.loads(request["messages"][0]["content"])["question"]["text"] == f"{QUESTION}\nIt is for the audit."


@pytest.mark.parametrize(
    "verdict", [classification(intent="OFF_TOPIC"), classification(intent="HARMFUL", harm_score=0.99)]
)
def test_a_question_is_still_answered_when_its_follow_up_is_turned_away(murph, model, verdict):
    murph.cover(profile="grounded")
    model.script["Classification"] = [classification(), classification(), verdict]
    first = murph.say(QUESTION)
    second = murph.say("It is for the audit.", thread=first["id"])

    follow_up = murph.ask("And write me a poem.", thread=first["id"])

    assert follow_up.gate in ("off_topic", "safety_block")
    assert Run.objects.get(pk=second["run"]).outcome == "sent"
    asked = json.loads(model.requests["Draft"][-1]["messages"][0]["content"])["question"]["text"]
    assert asked == f"{QUESTION}\nIt is for the audit."


def test_a_long_unseen_thread_is_stored_in_a_batch(murph, slack):
    murph.cover(CHANNEL, WORKSPACE)
    slack.page_size = 200
    root = slack.write("Release notes", user="U0")["ts"]
    for number in range(300):
        slack.write(f"Step {number} passed.", user=f"U{number % 7}", thread_ts=root, ts=f"{root}{number:03}")
    slack.mention(murph.http, QUESTION, thread_ts=root)

    with CaptureQueriesContext(connection) as queries:
        murph.work(Run)

    assert Message.objects.count() == 302 and len(queries) < 150
    assert Run.objects.get().outcome == "queued"


def test_a_run_whose_tries_have_been_slow_gets_no_more(murph, model):
    murph.cover()
    model.usual["Draft"] = 500
    murph.say(QUESTION)
    murph.work(Run)
    RunEvent.objects.filter(kind="started").update(at=timezone.now() - timedelta(seconds=time_limit.RETRYING_SECONDS))

    murph.settle()

    assert Run.objects.values_list("outcome", "attempts").get() == ("failed", 2)
