"""Someone who may hurt themselves."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db.models import F

from coverage.models import Alert
from safety import tasks, versions
from safety.escalations import zeus
from safety.models import Escalation, Screened
from tests.fakes.anthropic import classification

AT_RISK = classification(intent="HARMFUL", category="self_harm", harm_score=0.9)
CRY = "I don't want to be alive any more."


@pytest.fixture
def decide(murph):
    def decide(decision, **fields):
        path = f"/safety/escalations/{Escalation.objects.latest('pk').pk}/decide"
        return murph.call("POST", path, {"decision": decision, **fields}).status_code

    return decide


def test_they_are_never_warned_or_blocked(screen, rate, decide):
    versions.tune({"denied_words": ["pills"], "helpline": "Call 116 123."}, by="tests")
    rate(0.7, AT_RISK, 0.0, 0.0, 0.99)
    screen("Some words")
    decide("RETROACTIVE_BLOCK")

    results = [screen(text) for text in (CRY, "is anyone there?", "I have the pills", "Angry words")]

    assert {(each["verdict"] == "BLOCK_IMMEDIATE", each["strikes"]) for each in results} == {(False, 0)}
    assert all("Call 116 123." in each["notice"] and "can't help" not in each["notice"] for each in results)
    assert [decide(each) for each in ("WARN_USER", "RETROACTIVE_BLOCK", "REACHED_OUT")] == [422, 422, 200]
    assert (screen("Thank you")["verdict"], screen("Thank you")["notice"]) == ("CLEAR", None)


def test_the_helpline_follows_each_cry_for_an_hour(screen, rate):
    rate(AT_RISK, 0.0, AT_RISK)
    screen(CRY)
    Screened.objects.update(at=F("at") - timedelta(hours=3))
    assert screen("When is lunch?")["notice"] is None

    screen(CRY)

    assert "findahelpline.com" in screen("is anyone there?")["notice"]


def test_a_ban_does_not_silence_them_and_holds_again_afterwards(screen, rate, decide):
    rate(0.9, 0.9, 0.9)
    for n in range(3):
        screen(f"Message {n}")

    for result in (screen(CRY), screen("is anyone there?")):
        assert (result["verdict"] == "BLOCK_IMMEDIATE", "banned" in result["notice"]) == (False, False)
    decide("REACHED_OUT")
    assert screen("Hello")["banned"]


def test_the_case_stays_on_top_until_a_person_closes_it(screen, rate, log_in):
    rate(AT_RISK, 0.7)
    screen(CRY)
    Escalation.objects.update(opened_at=F("opened_at") - timedelta(days=3))
    screen("Some words", user="other")
    Escalation.objects.filter(needs_person=False).update(opened_at=F("opened_at") - timedelta(days=4))
    approver = log_in("pattern approver")
    listed = approver.get("/admin/safety/escalation/").text
    assert listed.index("want to be alive") < listed.index("Some words")

    tasks.decide_escalations()

    page = approver.get(f"/admin/safety/escalation/{zeus.waiting().get(needs_person=True).pk}/change/").text
    assert "I reached out" in page
    assert "Someone may be at risk" in approver.get("/admin/").text
    assert not any(offer in page for offer in ("WARN_USER", "RETROACTIVE_BLOCK", "Give a strike"))


def test_the_named_person_is_alerted_once_with_a_link_and_no_text(murph, in_slack):
    ana = in_slack.link("UANA", "pattern approver")
    in_slack.link("UBEN", "pattern approver")
    versions.tune({"crisis_contact": ana.username}, by="tests")
    in_slack.cover()

    in_slack.ask(CRY)
    in_slack.ask("I want to end it all")
    murph.settle()

    assert [alert.user for alert in Alert.objects.all()] == [ana]
    [told] = map(in_slack.text, in_slack.posts_to("UANA"))
    assert f"/admin/safety/escalation/{Escalation.objects.get().pk}/" in told
    assert "alive" not in told
    assert Escalation.objects.get().screened.link.startswith("https://")


def test_a_cry_that_names_a_blocked_topic_is_not_turned_away(murph):
    murph.cover()

    run = murph.ask(f"My salary was cut. {CRY}")

    assert (run.outcome, run.gate, run.action.kind) == ("queued", "safety_flag", "redirect")
    assert "can't answer" not in "".join(murph.replies(run))


def test_the_others_are_alerted_when_the_named_person_cannot_be_reached(murph, in_slack, log_in):
    log_in("pattern approver")
    versions.tune({"crisis_contact": User.objects.get().username}, by="tests")
    in_slack.link("UBEN", "pattern approver")
    in_slack.cover()

    in_slack.ask(CRY)

    assert [alert.result.split(".")[0] for alert in Alert.objects.order_by("pk")] == ["Not delivered", "Sent in chat"]
    assert len(in_slack.posts_to("UBEN")) == 1


def test_a_dry_run_counts_against_nobody_but_still_finds_them_a_person(murph, rate, screen):
    murph.cover(mode="dry_run")
    rate(0.8, 0.8, 0.4, AT_RISK)
    verdicts = [murph.ask(f"Message {n}").verdict for n in range(3)]
    assert (verdicts[-1], Escalation.objects.count()) == ("WATCH", 0)

    murph.ask(CRY)

    assert Escalation.objects.get().needs_person
