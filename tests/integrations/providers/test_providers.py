import json
from datetime import timedelta

import pytest
from django.utils import timezone

from coverage.drafting.draft import Draft
from integrations.errors import MurphError
from integrations.models import Spend
from integrations.providers.base import Image, Request, sees_images
from integrations.runtime import runtime
from integrations.runtime.runtime import Runtime
from integrations.text.secrets import mask
from murph_site.doctor import models
from tests.fakes.anthropic import Stop, draft
from tests.fakes.bedrock import FakeBedrock
from tests.fakes.openai import FakeHostedOpenAI, FakeOpenAI, choice, function_call
from tests.support.handbook import FACT, QUESTION


@pytest.fixture(autouse=True)
def covered(murph):
    murph.cover(profile="grounded")


@pytest.fixture
def bedrock(murph):
    with FakeBedrock() as fake:
        murph.connect(fake)
        yield fake


@pytest.fixture
def server(murph):
    with FakeOpenAI() as fake:
        murph.connect(fake)
        yield fake


@pytest.fixture
def hosted(murph, monkeypatch):
    with FakeHostedOpenAI() as fake:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{fake.url}/v1")
        murph.secrets["OPENAI_API_KEY"] = "dummy"
        murph.configure(model={"provider": "openai", "name": "gpt"})
        yield fake


def choose(murph, **keys):
    murph.configure(model=murph.config["model"] | keys)


def test_bedrock_signs_its_calls_and_uses_the_regions_inference_profile(murph, bedrock):
    run = murph.ask(QUESTION)

    assert murph.replies(run) == [FACT]
    assert {call["model"] for call in bedrock.calls} == {"eu.anthropic.claude-sonnet-5-6"}
    assert "/eu-west-1/bedrock/aws4_request" in bedrock.calls[0]["authorization"]
    assert bedrock.calls[0]["anthropic_version"] != "bedrock-2023-05-31"
    assert run.cost > 0


@pytest.mark.parametrize("name", ["AWS_REGION", "AWS_DEFAULT_REGION"])
def test_the_region_of_bedrock_is_no_secret_in_a_document(murph, bedrock, name):
    murph.secrets[name] = "eu-central-1"
    choose(murph, region=None)

    assert mask("Staging runs in eu-central-1.") == "Staging runs in eu-central-1."


def test_a_region_cannot_name_another_host():
    with pytest.raises(MurphError, match="not an AWS region"):
        Runtime({"model": {"provider": "bedrock", "region": "elsewhere.invalid/"}})


def test_a_regional_profile_costs_a_tenth_more_than_the_global_one(murph, bedrock):
    regional = murph.ask(QUESTION).cost
    choose(murph, name="global.anthropic.claude-sonnet-5-6")

    assert regional == pytest.approx(murph.ask(QUESTION).cost * 1.1)


def test_a_refusal_is_reported_with_its_category(murph, model):
    model.usual["Draft"] = Stop("refusal", category="cyber")

    assert "refusal: cyber" in murph.ask(QUESTION).reason


def test_bedrock_takes_a_bearer_token_and_the_old_version_for_an_old_model(murph, bedrock):
    murph.secrets["AWS_BEARER_TOKEN_BEDROCK"] = "token"
    choose(murph, name="us.anthropic.claude-sonnet-4-6")

    assert murph.ask(QUESTION).outcome == "sent"
    assert {(call["model"], call["authorization"], call["anthropic_version"]) for call in bedrock.calls} == {
        ("us.anthropic.claude-sonnet-4-6", "Bearer token", "bedrock-2023-05-31")
    }


def test_a_bedrock_model_that_takes_no_schema_is_prompted_for_json(murph, bedrock):
    bedrock.takes_schema = False
    bedrock.usual["Draft"] = Stop("end_turn", {"type": "text", "text": f"```json\n{json.dumps(draft())}\n```"})
    assert murph.ask(QUESTION).outcome == "sent"
    bedrock.calls.clear()

    assert murph.ask(QUESTION).outcome == "sent"
    assert not any("output_config" in call for call in bedrock.calls)


@pytest.mark.parametrize(("status", "outcome"), [(424, "sent"), (429, "sent"), (400, "failed"), (403, "failed")])
def test_only_a_passing_bedrock_error_is_retried(murph, bedrock, status, outcome):
    bedrock.script["Draft"] = [status]

    assert murph.ask(QUESTION).outcome == outcome


def test_a_compatible_server_drafts_with_no_key(murph, server):
    run = murph.ask(QUESTION)

    assert murph.replies(run) == [FACT]
    [request] = server.requests["Draft"]
    assert request.keys() == {"model", "messages", "max_tokens", "tools"}
    assert server.requests["Review"][0]["response_format"]["json_schema"]["schema"]["additionalProperties"] is False
    assert set(Spend.objects.values_list("model", "output_tokens", "cost")) == {("llama", 100, None)}


def test_a_model_that_answers_in_prose_is_asked_again_under_the_schema(murph, server):
    server.script["Draft"] = [choice(content="Forty-five days.")]

    assert murph.replies(murph.ask(QUESTION)) == [FACT]
    assert ["response_format" in request for request in server.requests["Draft"]] == [False, True]


def test_an_answer_to_a_cut_prompt_is_not_used(murph, server):
    server.context = 2048

    run = murph.ask(f"{QUESTION} {'and so on ' * 1000}")

    assert (run.outcome, "OLLAMA_CONTEXT_LENGTH" in run.reason) == ("failed", True)


def test_openai_calls_tools_through_the_responses_api_and_stores_nothing(murph, hosted):
    hosted.script["Draft"] = [function_call("search", '{"query": "logs"}')] * 2

    assert murph.replies(murph.ask(QUESTION)) == [FACT]
    *_, last = hosted.requests["Draft"]
    assert [item.get("type") for item in last["input"]].count("function_call_output") == 2
    assert (last["store"], last["tool_choice"]) == (False, "none")


def test_a_gateway_to_openai_keeps_its_tools(murph, hosted):
    murph.connect(hosted)

    assert murph.ask(QUESTION).outcome == "sent"
    assert hosted.requests["Draft"][-1]["tools"]


@pytest.mark.parametrize(("provider", "sees"), [("model", True), ("hosted", True), ("server", False)])
def test_an_image_goes_with_the_prompt(murph, request, provider, sees):
    fake = request.getfixturevalue(provider)
    model = runtime.current().model("draft")

    model.complete(Request("draft", "Look.", "What is it?", Draft, print, images=[Image("image/png", b"png")]))

    assert ("cG5n" in json.dumps(fake.requests["Draft"]), sees_images(model)) == (True, sees)


def test_murph_does_without_what_a_server_refuses(murph, server):
    server.refuses = {"max_tokens", "tools", "response_format"}
    server.usual["Draft"] = choice(content=f"<think>Use {{braces}}?</think>\nHere it is: {json.dumps(draft())}")

    run = murph.ask(QUESTION)

    assert run.outcome == "sent"
    assert server.requests["Draft"][-1].keys() == {"model", "messages", "max_completion_tokens"}
    assert set(run.events.filter(kind="options_dropped").last().details["options"]) == server.refuses


@pytest.mark.parametrize("ignores", [True, False])
def test_doctor_notices_a_server_that_ignores_tools(murph, server, ignores):
    server.template_has_tools = not ignores

    assert ("model tools" in {each.subject for each in models.findings(runtime.current())}) == ignores


def test_a_tool_call_is_answered_even_when_its_arguments_are_not_json(murph, server):
    server.script["Draft"] = [function_call("search", '{"query": '), function_call("search", '{"query": "logs"}')]

    assert murph.ask(QUESTION).outcome == "sent"
    last = server.requests["Draft"][-1]
    broken, whole = (turn["content"] for turn in last["messages"] if turn["role"] == "tool")
    assert ("not valid" in broken, "not valid" in whole, "tools" in last) == (True, False, False)


@pytest.mark.parametrize("provider", ["server", "hosted"])
@pytest.mark.parametrize(
    "answer",
    [
        choice("length", content=json.dumps(draft())),
        choice("content_filter", content=json.dumps(draft())),
        choice(content=json.dumps(draft()), refusal="No."),
        choice(content="Forty-five days."),
        choice(),
        function_call("search", '{"query": "logs"}'),
        400,
        500,
    ],
)
def test_nothing_but_a_whole_valid_answer_is_a_draft(murph, request, provider, answer):
    request.getfixturevalue(provider).usual["Draft"] = answer

    assert murph.ask(QUESTION).outcome == "failed"


def test_each_purpose_can_have_its_own_model(murph, model):
    with FakeOpenAI() as server:
        choose(murph, draft={"name": "claude-opus-5-6"}, second_look=server.config["model"])

        assert murph.ask(QUESTION).outcome == "sent"

    assert [request["model"] for request in model.requests["Draft"]] == ["claude-opus-5-6"]
    assert (len(model.requests["Review"]), len(server.requests["Review"])) == (0, 1)


def test_past_the_daily_cap_murph_quotes_and_queues_until_the_next_day(murph, model):
    choose(murph, daily_cap=0.001)
    assert murph.ask(QUESTION).outcome == "sent"
    assert model.requests["Review"]
    model.requests.clear()

    run = murph.ask(QUESTION)

    assert (run.outcome, run.gate, dict(model.requests)) == ("queued", "spend_cap", {})
    assert f"> {FACT}" in run.action.text
    Spend.objects.update(at=timezone.now() - timedelta(days=1))
    assert murph.ask(QUESTION).outcome == "sent"


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"daily_cap": 5}, "Add model.prices"),
        ({"daily_cap": 5, "prices": {"input": 1, "output": 1}, "draft": {"name": "big"}}, "Add model.draft.prices"),
        ({"second_look": {"provider": "local"}}, "second_look needs a language model"),
        ({"screen": {"provider": "bedrok"}}, "model.screen.provider: 'bedrok' is not known. Did you mean 'bedrock'"),
        ({"screen": {"provider": "bedrock"}}, "needs a region"),
        ({"name": None}, "needs the model's name"),
        ({"base_url": None}, "needs OPENAI_API_KEY"),
    ],
)
def test_a_choice_of_models_that_cannot_work_is_refused(keys, complaint):
    usable = {"provider": "openai", "name": "llama", "base_url": "http://127.0.0.1:9/v1"}

    with pytest.raises(MurphError, match=complaint):
        Runtime({"model": usable | keys})
