from datetime import timedelta

import pytest
from django.utils import timezone

from coverage import tasks
from coverage.connections import catch_up
from coverage.models import Alert, BlindPeriod, CatchUp, Connection, Message, Run, Session
from tests.support.chats import REVIEWER, TEAMMATE, listening
from tests.support.handbook import QUESTION
from tests.support.servers import eventually


def restart(murph):
    """Run the ingress until it has connected, then do the work that it asked for."""
    started = timezone.now()
    with listening():
        eventually(lambda: Connection.objects.filter(connected_at__gte=started).exists())
    murph.settle()


@pytest.fixture
def later(monkeypatch):
    """As if the next check of history were due, and any event on its way had had time to come."""
    monkeypatch.setattr(catch_up, "INTERVAL", timedelta(0))
    monkeypatch.setattr(catch_up, "IN_TRANSIT", timedelta(0))


def test_what_was_asked_during_a_restart_is_answered_once_and_the_blind_period_recorded(murph, unheard):
    old = unheard.write("Morning.", actor=TEAMMATE, mention=False)[unheard.key]
    before = unheard.write(QUESTION)[unheard.key]
    session = Session.objects.get(pk=unheard.cover(profile="grounded"))
    restart(murph)
    new = unheard.write(QUESTION)[unheard.key]
    unheard.write("Where do visitors park?", thread=old)

    restart(murph)
    restart(murph)

    assert [len(unheard.said(thread)) for thread in (before, new, old)] == [0, 1, 1]
    period = BlindPeriod.objects.during(session).last()
    assert period.recovered == 2
    assert period.started_at < Message.objects.get(key=new).sent_at < period.ended_at
    assert not Alert.objects.exists()


def test_a_missed_question_of_a_session_that_has_ended_waits_for_a_person(murph, unheard):
    session = unheard.cover(profile="grounded")
    unheard.write(QUESTION)
    murph.ok("POST", f"/sessions/{session}/stop")
    unheard.write("Where do visitors park?")

    restart(murph)

    run = Run.objects.get()
    assert (run.outcome, run.gate, run.session_id) == ("queued", "session", session)


def test_a_missed_question_that_a_teammate_answered_is_not_answered_again(murph, unheard):
    unheard.cover(profile="grounded")
    thread = unheard.write(QUESTION)[unheard.key]
    unheard.write("Forty-five days.", actor=TEAMMATE, thread=thread, mention=False)

    restart(murph)

    assert Run.objects.get().gate == "teammate"
    assert unheard.said(thread) == []


def test_a_silent_connection_is_noticed_reported_and_healed_by_an_event(murph, unheard, later):
    unheard.link(REVIEWER, "operator")
    unheard.cover(profile="grounded")
    with listening():
        eventually(lambda: CatchUp.objects.exists())
        murph.settle()
        thread = unheard.write(QUESTION)[unheard.key]

        tasks.watch_connections()
        murph.settle()

        assert len(unheard.said(thread)) == 1
        assert "events did not arrive" in BlindPeriod.objects.get().cause
        assert "events did not arrive" in unheard.text(*unheard.posts_to(REVIEWER))
        assert not Connection.objects.get().healthy
        unheard.say("Hello.", mention=False)
        assert Connection.objects.get().healthy
        assert Connection.objects.get().last_event_at


def test_events_that_all_arrived_leave_no_blind_period(murph, platform, later):
    platform.cover(profile="grounded")
    run = platform.ask(QUESTION)

    tasks.watch_connections()
    murph.settle()

    assert CatchUp.objects.get().read_until > run.ended_at
    assert len(platform.said(run.thread.key)) == 1
    assert not BlindPeriod.objects.exists()


def test_a_channel_that_joins_a_session_late_raises_no_alarm(murph, in_slack, later):
    in_slack.link(REVIEWER, "operator")
    murph.configure(watch={in_slack.workspace: ["COTHER"]})
    murph.cover(workspace=in_slack.workspace, channels=[], profile="grounded")
    in_slack.say("Morning.", mention=False)
    in_slack.say(QUESTION)
    murph.configure(watch={in_slack.workspace: [in_slack.channel]})

    tasks.watch_connections()
    murph.settle()

    assert Message.objects.filter(from_murph=False).count() == 2
    assert not (Run.objects.exists() or BlindPeriod.objects.exists() or Alert.objects.exists())


def test_a_failed_read_leaves_the_time_unread(murph, in_slack, later):
    in_slack.link(REVIEWER, "operator")
    in_slack.cover(profile="grounded")
    thread = in_slack.write(QUESTION)["ts"]
    in_slack.fake.faults["conversations.history"] = ["not_in_channel"]
    tasks.watch_connections()
    murph.settle()
    assert "/invite @Murph" in in_slack.text(*in_slack.posts_to(REVIEWER))

    tasks.watch_connections()
    murph.settle()

    assert len(in_slack.said(thread)) == 1


def test_a_second_ingress_is_harmless(murph, in_discord):
    in_discord.link(REVIEWER, "operator")
    in_discord.cover(profile="grounded")
    with listening():
        eventually(lambda: len(in_discord.fake.sockets) == 2)
        run = in_discord.ask(QUESTION)
        in_discord.command("start for 1h", REVIEWER)
    in_discord.wait_until_heard()

    assert len(in_discord.said(run.thread.key)) == Run.objects.count() == 1
    assert Session.objects.count() == 2
    assert Connection.objects.get().healthy
    assert not BlindPeriod.objects.exists()


@pytest.mark.parametrize("most", [10, 1000], ids=["asked for", "paged to"])
def test_a_missed_reply_is_found_in_a_handled_thread_far_down_the_channel(murph, in_slack, later, monkeypatch, most):
    monkeypatch.setattr("integrations.channels.slack.platform.PAGE", 5)
    monkeypatch.setattr("integrations.channels.slack.platform.MOST_HISTORY", most)
    monkeypatch.setattr(catch_up, "OVERLAP", timedelta(0))
    in_slack.cover(profile="grounded")
    thread = in_slack.ask(QUESTION).thread.key
    for number in range(20):
        in_slack.say(f"Build {number} passed.", actor=TEAMMATE, mention=False)
    tasks.watch_connections()
    murph.settle()
    missed = in_slack.write("Where do visitors park?", thread=thread)["ts"]

    tasks.watch_connections()
    murph.settle()

    assert Run.objects.get(message__key=missed).outcome
