import json
from datetime import timedelta

import pytest
from django.utils import timezone

from integrations.errors import MurphError
from integrations.models import Spend
from integrations.runtime.runtime import Runtime
from tests.fakes.anthropic import Stop, draft
from tests.fakes.bedrock import FakeBedrock
from tests.fakes.openai import FakeOpenAI, choice, function_call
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


def choose(murph, **keys):
    murph.configure(model=murph.config["model"] | keys)


def test_bedrock_signs_its_calls_and_uses_the_regions_inference_profile(murph, bedrock):
    run = murph.ask(QUESTION)

    assert murph.replies(run) == [FACT]
    assert {call["model"] for call in bedrock.calls} == {"eu.anthropic.claude-sonnet-5-6"}
    assert "/eu-west-1/bedrock/aws4_request" in bedrock.calls[0]["authorization"]
    assert bedrock.calls[0]["anthropic_version"] != "bedrock-2023-05-31"
    assert run.cost > 0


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
    assert request["response_format"]["json_schema"]["schema"]["additionalProperties"] is False
    assert ("max_completion_tokens" in request, "max_tokens" in request) == (True, False)
    assert set(Spend.objects.values_list("model", "input_tokens", "cost")) == {("llama", 1000, None)}


def test_murph_does_without_what_a_server_refuses(murph, server):
    server.refuses = {"max_completion_tokens", "tools", "response_format"}
    server.usual["Draft"] = choice(content=f"<think>Use {{braces}}?</think>\nHere it is: {json.dumps(draft())}")

    assert murph.ask(QUESTION).outcome == "sent"
    assert server.requests["Draft"][-1].keys() == {"model", "messages", "max_tokens"}


def test_a_tool_call_is_answered_even_when_its_arguments_are_not_json(murph, server):
    server.script["Draft"] = [function_call("search", '{"query": '), function_call("search", '{"query": "logs"}')]

    assert murph.ask(QUESTION).outcome == "sent"
    last = server.requests["Draft"][-1]
    broken, whole = (turn["content"] for turn in last["messages"] if turn["role"] == "tool")
    assert ("not valid" in broken, "not valid" in whole, last["tool_choice"]) == (True, False, "none")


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
def test_nothing_but_a_whole_valid_answer_is_a_draft(murph, server, answer):
    server.usual["Draft"] = answer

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
