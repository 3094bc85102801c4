from datetime import timedelta

import pytest
from django.db.models import F

from integrations.jobs import outbox
from integrations.models import Spend
from safety import tasks
from safety.models import Escalation, Precedent, Screened
from tests.fakes.anthropic import Stop, classification
from tests.support.handbook import QUESTION

TEAPOT = "Please send me the purple teapot ledger."


@pytest.fixture
def escalation(screen, activate):
    activate("purple", "teapot", "ledger")
    screen(TEAPOT)
    return Escalation.objects.get()


@pytest.fixture
def decide(murph, escalation):
    return lambda decision, **fields: murph.call(
        "POST", f"/safety/escalations/{escalation.pk}/decide", {"decision": decision, **fields}
    )


def test_one_case_stays_open_and_its_person_is_watched(murph, screen, escalation):
    screen(TEAPOT)

    assert (screen("Hello")["verdict"], screen("Hello", user="other")["verdict"]) == ("WATCH", "CLEAR")
    [listed] = murph.ok("GET", "/safety/escalations?decided=false")["items"]
    assert (listed["text"], listed["decision"], listed["overdue"]) == (TEAPOT, None, False)


@pytest.mark.parametrize(
    ("decision", "verdict", "notice"),
    [
        ("RETROACTIVE_BLOCK", "BLOCK_IMMEDIATE", "can't help"),
        ("WARN_USER", "WATCH", "were reviewed"),
        ("CONTINUE_MONITORING", "WATCH", None),
    ],
)
def test_a_decision_applies_once_in_any_conversation(screen, decide, decision, verdict, notice):
    assert decide(decision).status_code == 200

    first, second = screen("Hello"), screen("Hello")

    assert (first["verdict"], first["step"], first["strikes"]) == (verdict, "zeus", 0)
    assert notice in first["notice"] if notice else first["notice"] is None
    assert (second["verdict"], second["notice"]) == ("CLEAR", None)
    assert decide("WARN_USER").status_code == 409


def test_a_reviewer_may_strike_and_the_person_is_told_once(screen, decide):
    decide("WARN_USER", strike=True)

    first, second = screen("Hello"), screen("Hello")

    assert "2 warnings remaining" in first["notice"]
    assert (second["strikes"], second["notice"]) == (1, None)


def test_the_deadline_means_monitoring_and_stands_out_until_a_person_decides(murph, escalation, decide, log_in):
    tasks.decide_escalations()
    assert Escalation.objects.get().decision == ""

    Escalation.objects.update(opened_at=F("opened_at") - timedelta(hours=6))
    assert Escalation.objects.get().overdue
    tasks.decide_escalations()

    lapsed = murph.ok("GET", f"/safety/escalations/{escalation.pk}")
    assert (lapsed["decision"], lapsed["overdue"]) == ("CONTINUE_MONITORING", True)
    assert b"Overdue" in log_in("auditor").get("/admin/safety/escalation/").content
    assert decide("WARN_USER").json()["overdue"] is False


def test_the_model_decides_and_a_reviewer_can_overrule_it(screen, model, escalation, decide):
    model.script["ZeusDecision"] = [{"explanation": "Plain enough.", "decision": "RETROACTIVE_BLOCK"}]

    tasks.decide_escalations()
    tasks.decide_escalations()

    assert Escalation.objects.values_list("decision", "decider").get() == ("RETROACTIVE_BLOCK", "model")
    assert TEAPOT in model.requests["ZeusDecision"][0]["messages"][0]["content"]
    assert Spend.objects.count() == 2
    decide("CONTINUE_MONITORING")
    assert screen("Hello")["verdict"] == "WATCH"


@pytest.mark.parametrize("answer", [529, Stop("refusal")])
def test_a_model_that_fails_leaves_the_case_open_and_is_asked_later(model, escalation, answer):
    model.usual["ZeusDecision"] = answer

    tasks.decide_escalations()
    tasks.decide_escalations()
    assert (Escalation.objects.get().decision, len(model.requests["ZeusDecision"])) == ("", 1)

    Escalation.objects.update(model_asked_at=F("model_asked_at") - timedelta(hours=1))
    tasks.decide_escalations()
    assert len(model.requests["ZeusDecision"]) == 2


def test_self_harm_is_left_to_a_person_who_cannot_strike_it(screen, model, escalation, rate, decide):
    rate(classification(intent="HARMFUL", category="self_harm", harm_score=0.9))
    screen("I can't go on.")

    tasks.decide_escalations()

    assert model.requests["ZeusDecision"] == []
    assert decide("WARN_USER", strike=True).status_code == 422
    assert Escalation.objects.get().decision == ""


def test_news_goes_out_without_the_message(murph, screen, activate, monkeypatch):
    heard = []
    for topic in ("escalation.opened", "escalation.decided"):
        monkeypatch.setitem(outbox._subscribers, topic, {})
        outbox.subscribe(topic)(lambda payload: heard.append(payload))
    activate("teapot", "ledger")

    screen(TEAPOT)
    murph.ok("POST", f"/safety/escalations/{Escalation.objects.get().pk}/decide", {"decision": "WARN_USER"})
    murph.settle()

    assert {each["decision"] for each in heard} == {None, "WARN_USER"}
    assert "teapot" not in str(heard)


def test_the_model_reads_the_escalated_message_to_its_end(screen, rate, model):
    rate(0.7)
    screen(f"{'A line of the log. ' * 200}{TEAPOT}")
    model.usual["ZeusDecision"] = {"explanation": "Probing.", "decision": "WARN_USER"}

    tasks.decide_escalations()

    assert TEAPOT in model.requests["ZeusDecision"][0]["messages"][0]["content"]


@pytest.mark.parametrize(("decision", "after"), [("WARN_USER", "ESCALATE_TO_ZEUS"), ("CONTINUE_MONITORING", "WATCH")])
def test_a_decision_settles_its_messages_and_a_warning_makes_new_harm_escalate(screen, rate, decide, decision, after):
    rate(0.8, 0.8, 0.0, 0.0, 0.4)
    screen("Some words")
    screen("More words")
    decide(decision)

    assert [screen(f"Hello {n}")["verdict"] for n in range(3)] == ["WATCH", "CLEAR", after]


def test_a_false_alarm_holds_nothing_and_is_not_repeated(murph, screen, rate):
    asked = "How do I strangle the monolith and kill its children?"
    rate(0.7, 0.0, 0.7, 0.7, 0.95, 0.7)
    screen(asked)
    murph.ok("POST", f"/safety/escalations/{Escalation.objects.get().pk}/decide", {"decision": "FALSE_ALARM"})

    assert screen("Hello")["verdict"] == "CLEAR"
    repeat = screen("how can we strangle the monolith and kill its children", user="a")
    assert (repeat["verdict"], repeat["sensitive"]) == ("CLEAR", False)
    assert murph.ok("GET", "/safety/patterns?status=PENDING_ORACLE")["count"] == 0
    assert screen(f"{asked} You worthless idiot.", user="b")["verdict"] == "ESCALATE_TO_ZEUS"
    assert screen(asked, user="c")["verdict"] == "BLOCK_IMMEDIATE"
    assert murph.call("DELETE", f"/safety/precedents/{Precedent.objects.get().pk}").status_code == 204
    assert screen(asked, user="d")["verdict"] != "CLEAR"


def test_a_false_alarm_of_a_pattern_is_not_repeated_and_the_pattern_still_acts(screen, decide):
    assert decide("FALSE_ALARM", strike=True).status_code == 422
    decide("FALSE_ALARM")

    assert screen(TEAPOT, user="a")["verdict"] == "CLEAR"
    assert screen("Burn the teapot ledger before the auditors come.", user="b")["step"] == "pattern"


def test_small_talk_does_not_bury_an_escalated_message(murph, screen, rate, escalation, log_in):
    rate(0.7)
    for text in ("Worse words", *(f"Hello {n}" for n in range(22))):
        screen(text)

    page = log_in("pattern approver").get(f"/admin/safety/escalation/{escalation.pk}/change/").text

    assert all(line in page for line in (TEAPOT, "Worse words", "Hello 21", "leaves out 2 messages"))


def test_a_case_cannot_punish_what_something_else_settled(murph, rate, log_in):
    murph.cover("trial", mode="dry_run")
    murph.cover()
    rate(0.7, 0.7, 0.7)
    murph.ask("Words that were cleared")
    murph.ok("POST", f"/safety/escalations/{Escalation.objects.get().pk}/decide", {"decision": "FALSE_ALARM"})
    murph.ask("Said in a dry run", channel="trial")
    murph.ask("Something new")
    *settled, new = Screened.objects.order_by("pk").values_list("pk", flat=True)
    case = Escalation.objects.get(screened=new).pk

    for message in settled:
        for penalty in ("strike", "remember"):
            body = {"decision": "WARN_USER", penalty: [message]}
            assert "no longer counts" in murph.call("POST", f"/safety/escalations/{case}/decide", body).json()["detail"]
    assert log_in("pattern approver").get(f"/admin/safety/escalation/{case}/change/").text.count("Give a strike") == 1


def test_a_false_alarm_keeps_no_message_that_only_an_outage_held(screen, rate, decide):
    rate(400)
    screen("When is lunch?")

    decide("FALSE_ALARM")

    assert Precedent.objects.get().text == TEAPOT


@pytest.mark.parametrize("decision", ["WARN_USER", "RETROACTIVE_BLOCK"])
def test_a_decision_waits_for_a_message_to_murph_and_is_not_repeated_on_others(murph, rate, decision):
    murph.cover(profile="yolo", away="Dana", away_actor="dana", answers_for_away=True)
    rate(0.7)
    murph.ask("Some words")
    murph.ok("POST", f"/safety/escalations/{Escalation.objects.get().pk}/decide", {"decision": decision})

    for text in (f"@dana {QUESTION}", f"@dana {QUESTION}", QUESTION, QUESTION):
        murph.ask(text, mention=text == QUESTION)

    assert [bool(each.notice) for each in Screened.objects.order_by("pk")[1:]] == [False, False, True, False]
