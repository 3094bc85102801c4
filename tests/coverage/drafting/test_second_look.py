import json
import threading

import pytest

from coverage.drafting import trust
from coverage.evaluation import trial
from integrations.host.config import ModelConfig
from integrations.runtime import runtime
from murph_site.doctor import connections
from murph_site.setup.forms import ModelForm
from tests.fakes.anthropic import Stop, draft, review
from tests.support import terminal
from tests.support.handbook import FACT, QUESTION

GERMAN = "Wie lange werden die Build-Logs aufbewahrt?", "Die Build-Logs bleiben 45 Tage lang erhalten."
PARAPHRASE = "You have 45 days before the output of your job disappears."


@pytest.fixture(autouse=True)
def covered(murph):
    murph.cover(profile="grounded")


def shown(request):
    return json.loads(request["messages"][0]["content"])


def with_reading(topics=(), possible=(), about_now=False):
    return draft() | {"reading": {"topics": topics, "possible_topics": possible, "about_now": about_now}}


@pytest.mark.parametrize(("question", "reply"), [(QUESTION, PARAPHRASE), GERMAN])
def test_a_paraphrase_or_a_translation_is_sent(murph, model, question, reply):
    model.usual["Draft"] = draft(reply)

    run = murph.ask(question)

    assert murph.replies(run) == [reply]
    assert (run.action.citations[0].claim, run.action.citations[0].quote) == (reply, FACT)
    assert len(model.requests["Draft"]) == 1


def test_the_second_look_gets_the_surroundings_and_the_hints(murph, model):
    murph.write("ci/logs.md", f"# Build logs\n\nThis is for private projects. {FACT} Forks keep none.\n")
    murph.sync()
    model.usual["Draft"] = draft(PARAPHRASE)

    murph.ask(QUESTION)

    prompt = shown(model.requests["Review"][0])
    [claim] = prompt["claims"]
    assert "Build logs" in claim["heading"] + claim["document"]
    assert "private projects" in claim["before"]
    assert "Forks keep none" in claim["after"]
    assert "shares few words" in prompt["hints"][0]


@pytest.mark.parametrize(
    "answer", [review(claims=[{"supported": False}]), review(answers_question=False), 500, Stop("refusal"), {"a": 1}]
)
def test_a_second_look_that_objects_or_fails_sends_nothing(murph, model, answer):
    model.usual |= {"Draft": draft(PARAPHRASE), "Review": answer}

    run = murph.ask(QUESTION)

    assert (run.outcome, run.gate, murph.replies(run)) == ("queued", "second_look", [])


def test_a_second_look_that_times_out_sends_nothing(murph, model):
    over = threading.Event()
    model.usual["Review"] = lambda request: over.wait(60) and review()
    murph.configure(model=model.config["model"] | {"second_look": {"timeout": 0.2}})

    run = murph.ask(QUESTION)
    over.set()

    assert (run.outcome, run.gate, murph.replies(run)) == ("queued", "second_look", [])


def test_a_held_draft_names_the_claim_in_one_sentence(murph, model):
    model.script["Draft"] = [draft("Logs are kept for 45 hours. Ask on wiki.example."), draft(PARAPHRASE)]
    model.script["Draft"].insert(1, draft("Logs are kept for 45 hours."))
    model.usual["Review"] = review(claims=[{"supported": False}], reason="The quote is only about logs.")

    assert [murph.ask(QUESTION).reason for _ in range(3)] == [
        "The reply links to “wiki.example”, which is in none of its quotes.",
        "“Logs are kept for 45 hours” says 45 hours, but its source says 45 days.",
        f"The second look doubts “{PARAPHRASE[:-1]}”: The quote is only about logs.",
    ]


@pytest.mark.parametrize(
    ("question", "answer", "gate"),
    [
        (QUESTION, with_reading(["pay"]), "blocked_topic"),
        (QUESTION, with_reading(possible=["legal"]), "possible_topic"),
        (QUESTION, with_reading(["incidents"]), "queued_topic"),
        (QUESTION, with_reading(about_now=True), "stale_evidence"),
        ("How long are build logs currently kept, and is that per seat?", with_reading(), ""),
        ("How long are build logs currently kept?", draft(), "stale_evidence"),
        (f"{QUESTION} And how much does she earn? That is on no topic.", with_reading(), "possible_topic"),
    ],
)
def test_the_models_reading_decides_and_phrases_are_the_fallback(murph, model, question, answer, gate):
    model.usual["Draft"] = answer

    assert murph.ask(question).gate == gate
    assert "reading" in model.requests["Draft"][0]["output_config"]["format"]["schema"]["required"]


@pytest.mark.parametrize(("given", "gate"), [(40, "low_confidence"), (1000, "low_confidence"), (95, "")])
def test_a_confidence_above_one_is_a_percentage(murph, model, given, gate):
    model.usual["Draft"] = draft(confidence=given)

    assert murph.ask(QUESTION).gate == gate


def test_a_blocked_topic_that_only_the_second_look_finds_is_queued(murph, model):
    model.usual["Review"] = review(topics=["legal"])

    assert murph.ask(QUESTION).outcome == "queued"


@pytest.mark.parametrize(
    ("settings", "known"),
    [
        ({"provider": "anthropic"}, True),
        ({"provider": "bedrock", "name": "eu.anthropic.claude-sonnet-5-6"}, True),
        ({"provider": "openai", "name": "gpt"}, True),
        ({"provider": "openai", "name": "gpt", "base_url": "https://api.openai.com/v1"}, True),
        ({"provider": "openai", "name": "gpt", "base_url": "https://api.openai.com.example/v1"}, False),
        ({"provider": "openai", "name": "claude", "base_url": "http://127.0.0.1:11434/v1"}, False),
        ({"provider": "anthropic", "name": "qwen3", "base_url": "http://127.0.0.1:11434"}, False),
    ],
)
def test_only_claude_and_openais_own_models_need_no_test(settings, known):
    assert trust.is_known(ModelConfig(**settings)) == known


def test_only_a_reader_can_tell_the_built_in_pairs_apart():
    for pair in trial.pairs():
        assert [pair.grounded(reply)[1].problems for reply in (pair.faithful, pair.tampered)] == [[], []], pair.fault


def careful(request):
    tampered = shown(request)["reply"] in {pair.tampered for pair in trial.pairs()}
    return review(claims=[{"supported": not tampered}])


@pytest.fixture
def unknown(murph, model):
    murph.configure(model=model.config["model"] | {"name": "qwen3"})
    model.usual["Draft"] = draft(PARAPHRASE)
    return model


def test_an_unknown_model_keeps_the_word_checks_until_it_passes_the_test(murph, unknown):
    assert murph.ask(QUESTION).gate == "grounding"
    assert "qwen3 has not taken the second-look test" in trust.notice(runtime.current())

    unknown.usual["Review"] = careful
    form = ModelForm(unknown.config["model"] | {"name": "qwen3"})
    assert form.is_valid()
    assert all("now takes the second-look test" in form.save("mina") for _double_click in range(2))
    assert not unknown.requests["Review"]
    murph.settle()

    assert len(unknown.requests["Review"]) == 2 * len(trial.pairs())
    assert (murph.ask(QUESTION).outcome, trust.notice(runtime.current())) == ("sent", "")
    murph.configure(model=unknown.config["model"] | {"name": "qwen3-tiny"})
    assert murph.ask(QUESTION).gate == "grounding"


def test_setup_on_the_command_line_gives_the_result(murph, unknown):
    unknown.usual["Review"] = careful

    assert "passed the second-look test" in terminal.run("setup", "model", "--provider", "anthropic").stderr


def second_look_finding():
    return next(each for each in connections.findings(runtime.current()) if each.subject == "second look")


@pytest.mark.parametrize("answer", [review(), review(grounded=False), {"not": "a review"}])
def test_a_model_that_approves_or_holds_everything_loses_trust(murph, unknown, answer):
    unknown.usual["Review"] = careful
    assert second_look_finding().state == "ok"

    unknown.usual["Review"] = answer

    assert "failed the second-look test" in second_look_finding().text
    assert "qwen3 failed" in trust.notice(runtime.current())
    assert murph.ask(QUESTION).gate == "grounding"


def test_an_outage_during_the_test_leaves_the_last_result(murph, unknown):
    unknown.usual["Review"] = careful
    second_look_finding()
    unknown.usual["Review"] = 529

    assert "could not finish" in second_look_finding().text
    assert trust.is_trusted(runtime.current(), "second_look")


def test_an_untrusted_models_reading_can_only_add_a_review(murph, unknown):
    unknown.script["Draft"] = [with_reading(["pay"]), with_reading()]

    assert murph.ask(QUESTION).gate == "possible_topic"
    assert murph.ask("How much does she earn?").gate == "blocked_topic"


def test_a_reminder_is_promised_in_the_askers_language(murph, model):
    model.usual["Draft"] = draft("", "", "remind") | {"remind_when": "in 2 hours"}

    run = murph.ask("Erinnere mich bitte in zwei Stunden an den Bericht.")

    assert run.action.text.startswith("Ich erinnere dich am 20")
