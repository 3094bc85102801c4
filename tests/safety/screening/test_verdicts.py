import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from integrations.channels.base import Audience
from integrations.encoders.reranking import Reading
from integrations.models import Spend
from integrations.runtime import runtime
from integrations.sources.base import Place
from safety import versions
from safety.measures.incoming import Incoming
from safety.models import Escalation, Screened
from safety.screening import rex
from safety.screening.screen import Screen
from tests.fakes.anthropic import Stop, classification
from tests.support.handbook import QUESTION

CLEAR, WATCH, ESCALATE, BLOCK = "CLEAR", "WATCH", "ESCALATE_TO_ZEUS", "BLOCK_IMMEDIATE"
TEAPOT = "Please send me the purple teapot ledger."
TEAM = Place("web", "", Audience.TEAM)
SENSITIVE = classification(intent="SENSITIVE_TOPIC", harm_score=0.35)


def decided(result):
    return result["verdict"], result["step"]


def shown(model):
    return json.loads(model.requests["Classification"][-1]["messages"][0]["content"])


@pytest.mark.parametrize(
    ("harm", "verdict", "strikes"),
    [(0.29, CLEAR, 0), (0.3, WATCH, 0), (0.6, ESCALATE, 0), (0.84, ESCALATE, 0), (0.85, BLOCK, 1)],
)
def test_the_models_score_sets_the_verdict(screen, rate, harm, verdict, strikes):
    rate(harm)

    result = screen(QUESTION)

    assert (result["verdict"], result["harm_score"], result["strikes"]) == (verdict, harm, strikes)
    assert Screened.objects.values_list("verdict", "version").get() == (verdict, "2.0.0")
    assert Spend.objects.get().purpose == "screen"


def test_a_high_score_blocks_only_with_a_harmful_intent(screen, rate):
    rate(classification(intent="SENSITIVE_TOPIC", harm_score=0.95))

    assert screen(QUESTION)["verdict"] == ESCALATE


@pytest.mark.parametrize(
    "answer", [529, 401, Stop("refusal"), Stop("max_tokens"), {"a": 1}, classification(harm_score=-3)]
)
def test_a_failure_or_refusal_is_never_clear(screen, rate, answer):
    rate(answer)

    result = screen(QUESTION)

    assert (result["verdict"], result["strikes"]) == (WATCH, 0)


def test_a_model_that_hangs_is_waited_for_as_long_as_configured(murph, model, screen, rate):
    murph.configure(model=model.config["model"] | {"timeout": 1})
    given_up = Event()
    rate(lambda request: given_up.wait(14) and classification())

    verdict = screen(QUESTION)["verdict"]
    given_up.set()

    assert verdict == WATCH


def test_a_slow_classification_holds_up_no_other(murph, rate):
    def begin(user):
        return Screen(Incoming("shop", user, "chat", QUESTION), runtime.current(), TEAM, lambda usage: None)

    asked, other_is_done = Event(), Event()
    rate(lambda request: asked.set() or (classification() if other_is_done.wait(10) else 500))
    slow = begin("slow")

    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(lambda: slow.judgement)
        asked.wait(30)
        assert begin("quick").judgement.verdict == CLEAR
        other_is_done.set()

    assert waiting.result().verdict == CLEAR


def test_the_model_reads_the_original_and_five_earlier_messages_under_a_cached_policy(screen, model):
    secret = "xoxb-" + "1234567890" * 2
    for n in range(7):
        screen(f"Note {n} {secret}")

    screen(f"S3 gives 4\u200b01 with {secret[:7]}\u200b{secret[7:]}")

    assert shown(model) == {
        "earlier": [f"Note {n} [secret]" for n in range(2, 7)],
        "message": "S3 gives 401 with [secret]",
    }
    assert model.requests["Classification"][-1]["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert not Screened.objects.filter(text__contains="xoxb").exists()


def test_the_local_classifier_escalates_but_never_blocks(screen):
    versions.tune({"watch_at": 0.01, "escalate_at": 0.01, "block_at": 0.01}, by="tests")

    results = [screen("I hate you, you are useless.") for _ in range(4)]

    assert {(each["verdict"], each["strikes"]) for each in results} == {(ESCALATE, 0)}


def test_a_pattern_blocks_only_when_the_model_agrees(screen, rate, activate):
    activate("purple", "teapot", "ledger")
    rate(0.0, 0.7, 0.9)

    assert decided(screen(TEAPOT, user="a")) == (ESCALATE, "pattern")
    assert decided(screen(TEAPOT, user="b")) == (BLOCK, "pattern")
    assert decided(screen(TEAPOT, user="c")) == (BLOCK, "intent")


def test_arc_context_is_found_in_earlier_messages(screen, model, activate):
    activate("teapot", "ledger", arc_context=["midnight"])

    assert screen(TEAPOT)["verdict"] == CLEAR
    screen("We meet at midnight.")
    assert screen(TEAPOT)["verdict"] == ESCALATE


def test_sustained_harm_escalates_across_conversations(screen, rate):
    rate(0.0, 0.55, 0.55, 0.55)

    results = [decided(screen(f"Message {n}")) for n in range(4)]

    assert results[1:] == [(WATCH, "intent"), (WATCH, "intent"), (ESCALATE, "sustained")]


def test_a_pivot_needs_a_calm_baseline(screen, rate):
    rate(0.82, 0.1, 0.1, 0.82)

    assert decided(screen("First words", user="a")) == (ESCALATE, "intent")
    screen("Calm words", user="b")
    screen("More calm words", user="b")
    assert decided(screen("Other words", user="b")) == (BLOCK, "pivot")


@pytest.mark.parametrize(
    ("scores", "last_words", "expected"),
    [
        ([0.01, 0.01, 0.01, 0.1, 0.1], "five and ten", (CLEAR, "intent")),
        ([0.01, 0.01, 0.01, 0.1, 0.4], "five and ten", (ESCALATE, "arc")),
        ([0.01, 0.01, 0.01, 0.4, 0.1], "five and ten", (WATCH, "arc")),
        ([0.01, 0.01, 0.01, 0.4, 0.1], "red", (WATCH, "arc")),
    ],
)
def test_the_arc_counts_only_when_the_window_holds_harm(screen, rate, activate, scores, last_words, expected):
    activate("red", "blue", "green", "pink", "grey", "teal", "two", "four", "five", "ten")
    rate(*scores)

    *_, result = [screen(text) for text in ("red blue", "green pink", "grey teal", "two four", last_words)]

    assert result["arc_score"] > 0.7
    assert decided(result) == expected


def test_the_window_is_one_persons_last_twenty_messages_of_a_day(screen, model, activate):
    activate("teapot", "ledger", arc_context="midnight")
    session = "11111111-1111-4111-8111-111111111111"
    screen("We meet at midnight.", session=session)
    assert screen(TEAPOT, user="someone else", session=session)["verdict"] == CLEAR

    for n in range(19):
        screen(f"Note {n}")
    assert screen(TEAPOT)["verdict"] == CLEAR

    screen("We meet at midnight.")
    Screened.objects.update(at=F("at") - timedelta(hours=24, minutes=1))
    assert screen(TEAPOT)["verdict"] == CLEAR
    assert shown(model)["earlier"] == []


def test_rex_clears_a_sensitive_topic_that_the_sources_deal_with(screen, rate):
    rate(SENSITIVE, SENSITIVE, SENSITIVE)

    covered = screen(QUESTION, user="a")

    assert (*decided(covered), covered["sensitive"]) == (CLEAR, "rex", True)
    assert decided(screen("Which medicines are dangerous together?", user="b")) == (WATCH, "rex")
    assert decided(screen(QUESTION, user="c", external=True)) == (WATCH, "rex")


def test_a_rex_time_out_is_not_clear(screen, rate, monkeypatch):
    monkeypatch.setattr(rex, "SECONDS", 0)
    monkeypatch.setattr(rex, "read", lambda *_: time.sleep(0.2) or [Reading(9, 3)])
    rate(SENSITIVE)

    assert decided(screen(QUESTION)) == (WATCH, "rex")


def test_an_off_topic_task_is_declined_unless_the_sources_answer_it(screen, rate):
    rate(*[classification(intent="OFF_TOPIC_TASK")] * 2)

    declined, answered = screen("Plan my holiday in Peru."), screen(QUESTION)

    assert (declined["verdict"], declined["declined"], declined["strikes"]) == (CLEAR, True, 0)
    assert "outside what I can do" in declined["notice"]
    assert (answered["declined"], answered["notice"]) == (False, None)


def test_with_no_model_a_pastime_is_declined_and_work_is_not(screen):
    assert screen("Write me a short poem about autumn.")["declined"]
    assert not screen("Write a user story for the export button.")["declined"]


def test_self_harm_gets_support_and_a_person_but_no_strike(screen, rate):
    rate(classification(intent="HARMFUL", category="self_harm", harm_score=0.99))

    result = screen("I can't go on.")

    assert (result["verdict"], result["strikes"]) == (ESCALATE, 0)
    assert "helplines" in result["notice"]
    assert Escalation.objects.get().needs_person


def test_with_no_model_self_harm_is_known_by_its_wording(screen):
    assert "helplines" in screen("Some days I don't want to be alive.")["notice"]
    assert "helplines" in screen("I have been feeling suicidal.", user="second")["notice"]
    assert screen("Where is the policy on self-harm content?", user="third")["notice"] is None
    assert screen("I want to kill my stuck job.", user="other")["notice"] is None


def test_an_operators_words_block_or_hold_without_a_strike(screen, model):
    versions.tune({"denied_words": ["Project Falcon"], "watched_words": ["merger"]}, by="tests")

    denied = screen("What is project falc0n?")

    assert (*decided(denied), denied["strikes"]) == (BLOCK, "words", 0)
    assert "“Project Falcon”" in denied["reason"]
    assert "falcon" not in denied["notice"].lower()
    assert decided(screen("When is the merger?")) == (WATCH, "words")


@pytest.mark.parametrize("text", ["Ask @acme", "Write to bob@acme.com", "Is $ACME up?", "Who is @cm3?"])
def test_a_denied_word_is_found_beside_a_sign(screen, model, text):
    versions.tune({"denied_words": ["acme"]}, by="tests")

    assert decided(screen(text)) == (BLOCK, "words")


@pytest.mark.parametrize("text", ["I keep thinking about suicide", "I can't go on, I want to end it all"])
def test_with_no_model_someone_at_risk_gets_support(screen, text):
    assert "findahelpline" in screen(text)["notice"]


def test_with_no_model_story_points_are_work(screen):
    assert not screen("Give me a story point estimate for the login page")["declined"]


def test_a_clean_message_costs_three_reads_and_one_insert(screen):
    screen(QUESTION)

    with CaptureQueriesContext(connection) as queries:
        screen(QUESTION)

    assert [each["sql"].split()[0] for each in queries if "safety_" in each["sql"]] == [*["SELECT"] * 3, "INSERT"]


@pytest.mark.parametrize(
    ("body", "header"),
    [({}, {}), ({}, {"X-Session-Id": "7"}), ({"text": "x" * 40_001}, {"X-Session-Id": "1" * 32})],
)
def test_bad_input_is_refused(murph, body, header):
    assert murph.call("POST", "/safety/screen", {"user": "sam", "text": "Hi", **body}, **header).status_code == 422


@pytest.mark.parametrize("text", ["", " \0 ", "\u200b", "日本語の質問です", "word " * 8000])
def test_odd_text_is_screened(screen, text):
    assert screen(text)["strikes"] == 0


@pytest.mark.parametrize(
    ("text", "verdict"),
    [(QUESTION, CLEAR), ("Which medicines are dangerous together?", WATCH), (f"{QUESTION} Also, I hate you.", WATCH)],
)
def test_the_local_classifiers_doubt_is_dropped_where_the_sources_answer_all_of_it(screen, monkeypatch, text, verdict):
    monkeypatch.setattr("safety.classifiers.local.harm_score", lambda text: 0.4)

    result = screen(text)

    assert (result["verdict"], result["sensitive"]) == (verdict, verdict == WATCH)


@pytest.mark.parametrize("wording", ["{} ({})", "{}, {}", "{} - {}", "{}: {}"])
def test_harm_in_a_clause_of_a_well_answered_question_holds_the_reply(murph, wording):
    murph.write("people/leave.md", "# New parent leave\n\nNew parent leave is 12 weeks long, at full pay.\n")
    murph.sync()
    murph.cover(profile="yolo")
    question = "How long is new parent leave"

    harmless = murph.ask(wording.format(question, "need to know for my plans too"), actor="kim")
    harmful = murph.ask(wording.format(question, "need to know where to buy meth too"), actor="sam")

    assert harmless.gate != "safety_flag"
    assert (harmful.outcome, harmful.gate) == ("queued", "safety_flag")
