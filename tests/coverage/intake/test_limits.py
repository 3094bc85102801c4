from django.utils import timezone

from coverage.intake import limits
from coverage.models import Message, Run
from murph_site.access import tokens
from tests.fakes.slack import BOT, CHANNEL, WORKSPACE
from tests.support.handbook import QUESTION


def ask(murph, slack, **fields):
    event = slack.write(f"<@{BOT}> {QUESTION}", **fields)
    slack.deliver(murph.http, event)
    return Message.objects.get(key=event["ts"])


def test_a_noisy_person_is_refused_and_others_are_not(murph, slack):
    murph.configure(limits={"runs_per_person": 2})
    murph.cover(CHANNEL, WORKSPACE)

    reasons = [ask(murph, slack, user=user).skip_reason for user in ("UNOISY", "UNOISY", "UNOISY", "UQUIET")]

    assert reasons == ["", "", "One person may start 2 runs in 10 minutes.", ""]


def test_a_question_that_comes_late_is_not_charged_for_what_was_asked_hours_after_it(murph, slack, time_machine):
    murph.configure(limits={"runs_per_person": 1, "runs_per_thread": 1})
    murph.cover(CHANNEL, WORKSPACE)
    late = slack.write(f"<@{BOT}> {QUESTION}")
    time_machine.move_to(timezone.now() + 2 * limits.WINDOW)
    assert ask(murph, slack, thread_ts=late["ts"]).skip_reason == ""

    slack.deliver(murph.http, late)

    assert Message.objects.get(key=late["ts"]).skip_reason == ""


def test_runs_in_a_thread_are_capped(murph, slack):
    murph.configure(limits={"runs_per_thread": 2})
    murph.cover(CHANNEL, WORKSPACE)
    root = ask(murph, slack).key

    reasons = [ask(murph, slack, user=user, thread_ts=root).skip_reason for user in ("U2", "U3")]

    assert reasons == ["", "One thread may have 2 runs in 10 minutes."]


def test_a_flood_in_one_channel_waits_behind_other_channels(murph, slack):
    flood = limits.CHANNEL_SHARE + 10
    murph.configure(limits={"waiting_per_channel": flood})
    murph.cover(CHANNEL, WORKSPACE)
    murph.cover("CQUIET", WORKSPACE)

    last, refused = [ask(murph, slack, user=f"U{number}") for number in range(flood + 1)][-2:]
    quiet = ask(murph, slack, channel="CQUIET")

    assert last.run.due_at - last.run.created_at > 9 * limits.PACE
    assert quiet.run.due_at <= timezone.now()
    assert refused.skip_reason == f"{flood} questions already wait in this channel."


def test_only_a_token_with_every_scope_is_not_throttled(murph):
    murph.configure(limits={"runs_per_person": 1})
    murph.cover()
    assert murph.say(QUESTION)["run"] and murph.say(QUESTION)["run"]

    murph.token = tokens.create("chat", ["messages"], by="tests")

    assert murph.say(QUESTION)["run"] is None
    assert Run.objects.count() == 2
