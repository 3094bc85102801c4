from datetime import timedelta

import time_machine
from django.utils import timezone

from coverage.models import Post, Run
from coverage.sessions import sessions
from murph_site.access import tokens
from tests.support.chats import TEAMMATE
from tests.support.handbook import FACT, QUESTION


def resume(murph):
    murph.settle(waiting=True)
    assert not Post.objects.filter(state="sent").exists()
    for _ in range(2):
        sessions.pause(by="tests")
        sessions.resume(by="tests")
        murph.settle()


def test_those_who_still_wait_after_a_pause_are_answered_once(murph, in_slack):
    in_slack.cover(profile="grounded")
    sessions.pause(by="tests")
    waiting, helped, deleted = (in_slack.say(QUESTION) for _ in range(3))
    in_slack.write("They are kept for a week.", actor=TEAMMATE, thread=helped, mention=False)
    in_slack.delete(deleted, tell=False)

    resume(murph)

    [reply] = in_slack.said(waiting)
    assert FACT in reply and Run.objects.count() == 1


def test_an_urgent_report_during_a_pause_alerts_the_contact_on_resuming(murph):
    murph.cover(urgent_contact="oncall")
    sessions.pause(by="tests")
    murph.say("Production is down and customers cannot log in")

    resume(murph)

    assert Post.objects.get(once__startswith="incident:").state == "sent"


def test_a_question_whose_session_ended_during_the_pause_waits_for_review(murph):
    session = murph.cover(profile="grounded")
    sessions.pause(by="tests")
    murph.say(QUESTION)

    with time_machine.travel(timezone.now() + timedelta(hours=9)):
        resume(murph)

    run = Run.objects.get(session=session, outcome="queued")
    assert "A person will look" in run.thread.messages.get(from_murph=True).text


def test_an_asker_who_is_over_a_limit_after_a_long_pause_is_told(murph):
    murph.configure(limits={"runs_per_person": 1})
    murph.cover()
    murph.token = tokens.create("chat", ["messages"], by="tests")
    sessions.pause(by="tests")
    for _ in range(2):
        murph.say(QUESTION)

    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        resume(murph)

    assert Run.objects.count() == 1 and "too many questions" in Post.objects.get(private_to="asker").note


def test_a_reply_that_a_pause_stopped_gets_its_note_on_resuming(murph):
    murph.cover(profile="grounded")
    murph.say(QUESTION)
    murph.work(Run)
    sessions.pause(by="tests")

    resume(murph)

    [note] = Run.objects.get(gate="paused").thread.messages.filter(from_murph=True)
    assert "A person will look" in note.text
