from datetime import timedelta

from django.utils import timezone

from coverage.models import BlindPeriod, Session
from review import briefs
from tests.support.handbook import FACT, QUESTION

UNKNOWN = "Who won the table tennis final?"
INCIDENT = "Production is down, is this an outage?"


def listed(murph, session):
    brief = murph.ok("GET", f"/handover?session={session}")
    return {name: [entry["run"] for entry in brief[name]] for name in ("needs_you", "sent", "unanswered")}


def test_the_brief_says_what_waits_what_was_said_and_what_was_missed(murph, ann):
    session = murph.cover(profile="grounded")
    murph.cover("elsewhere")
    sent, waiting, unanswered = map(murph.ask, (QUESTION, INCIDENT, UNKNOWN))
    murph.ask(UNKNOWN, channel="elsewhere")
    BlindPeriod.objects.create(workspace="web", started_at=timezone.now(), cause="Murph was not running.")

    assert listed(murph, session) == {"needs_you": [waiting.pk], "sent": [sent.pk], "unanswered": [unanswered.pk]}
    page = ann.get(f"/admin/review/brief/{session}/change/")
    assert all(text in page for text in (FACT, INCIDENT, UNKNOWN, "Murph was not running."))
    assert murph.call("GET", "/handover?session=0").status_code == 404


def test_open_items_carry_over_until_closed(murph, ann, log_in):
    first = murph.cover()
    waiting, closed, answered = map(murph.ask, (QUESTION, UNKNOWN, UNKNOWN))
    murph.ok("POST", f"/sessions/{first}/stop")
    second = murph.cover()
    url = f"/admin/review/brief/{second}/change/"

    assert listed(murph, second) == {"needs_you": [waiting.pk], "sent": [], "unanswered": [closed.pk, answered.pk]}
    assert ann.get(url).count("Carried over") == 3
    assert log_in("auditor").post(url, {"runs": closed.pk}).status_code == 403

    ann.post(url, runs=closed.pk)
    murph.say("Priya did.", thread=answered.thread.key, actor="tess", mention=False)
    murph.decide(murph.review(waiting))
    murph.settle()
    assert listed(murph, second) == {"needs_you": [], "sent": [], "unanswered": []}


def test_the_returning_person_gets_one_message_with_no_chat_text(murph, slack):
    session = murph.cover("C1", "slack:T1")
    Session.objects.update(away_actor="UAWAY")
    slack.mention(murph.http, QUESTION)
    murph.settle()
    briefs.announce_ended()
    murph.settle()
    assert not slack.posts("Welcome back")

    Session.objects.update(ends_at=timezone.now() - timedelta(milliseconds=1))
    for _ in range(2):
        briefs.announce_ended()
        murph.settle()

    [message] = slack.posts("Welcome back")
    assert "UAWAY" in message["channel"] and f"/admin/review/brief/{session}/change/" in str(message)
    assert "Waiting for you: *1*" in str(message) and "build logs" not in str(message)


def test_closing_a_question_tells_each_asker_who_still_waits_once(murph, ann):
    session = murph.cover()
    waiting, helped = murph.ask(UNKNOWN), murph.ask(UNKNOWN, actor="bo")
    again = murph.ask("And who came second in the darts league?", thread=waiting.thread.key)
    murph.say("Priya did.", thread=helped.thread.key, actor="tess", mention=False)

    for _ in range(2):
        ann.post(f"/admin/review/brief/{session}/change/", runs=f"{waiting.pk} {again.pk} {helped.pk}")
        murph.settle()

    told = [run.thread.messages.filter(text__contains="closed without a reply").count() for run in (waiting, helped)]
    assert told == [1, 0]
