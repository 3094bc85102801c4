import json

import pytest

from coverage.models import Run
from integrations.models import Spend
from tests.fakes.anthropic import Stop, draft, review, tool_call
from tests.support.handbook import FACT, QUESTION


@pytest.fixture(autouse=True)
def covered(murph):
    murph.cover(profile="grounded")


def test_a_checked_draft_is_sent_and_its_cost_recorded(murph, model):
    run = murph.ask(QUESTION)

    assert murph.replies(run) == [FACT]
    calls = sum(map(len, model.requests.values()))
    assert Spend.objects.count() == calls
    assert (run.input_tokens, run.output_tokens) == (1500 * calls, 100 * calls)
    assert run.cost == pytest.approx(calls * (1000 * 2 + 500 * 0.2 + 100 * 10) / 1e6)
    [request] = model.requests["Draft"]
    assert request["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert "temperature" not in request


def test_a_queued_draft_gets_no_second_look(murph, model):
    murph.cover(profile="default")

    assert murph.ask(QUESTION).outcome == "queued"
    assert model.requests["Review"] == []


@pytest.mark.parametrize(
    "answer",
    [review(claims=[{"supported": False}]), review(claims=[]), review(risk="high"), review(grounded=False), 529],
)
def test_the_second_look_can_hold_a_draft(murph, model, answer):
    model.usual["Review"] = answer

    run = murph.ask(QUESTION)

    assert (run.outcome, run.gate) == ("queued", "second_look")


def test_the_model_can_search_for_more(murph, model):
    parking = "Visitors park on level 2 of the north garage."
    for number in range(12):
        murph.write(
            f"ci/more-{number}.md", f"# Build logs {number}\n\nBuild logs of team {number} are kept in a bucket."
        )
    murph.sync()
    model.script["Draft"] = [tool_call("search", query="visitor parking"), draft(parking, parking)]

    run = murph.ask(QUESTION)

    first, second = model.requests["Draft"]
    assert parking not in json.dumps(first)
    assert parking in second["messages"][-1]["content"][0]["content"]
    assert run.action.citations[0].document == "office/parking.md"


@pytest.mark.parametrize(
    "answer", [529, 401, Stop("refusal"), Stop("max_tokens"), {"not": "a draft"}, tool_call("search")]
)
def test_a_model_that_keeps_failing_ends_the_run_as_failed(murph, model, answer):
    model.usual["Draft"] = answer

    run = murph.ask(QUESTION)

    assert run.outcome == "failed"
    assert "Down" not in "".join(murph.replies(run))


def test_a_passing_outage_is_retried(murph, model):
    model.script["Draft"] = [529, 429]

    assert murph.ask(QUESTION).outcome == "sent"


def test_a_draft_that_rests_on_chat_is_queued(murph, model):
    rumour = "Build logs are kept for 900 days."
    thread = murph.say(rumour, actor="teammate", mention=False)["id"]
    model.usual["Draft"] = draft(rumour, rumour)

    assert murph.ask(QUESTION, thread=thread).gate == "chat_evidence"


def test_a_message_during_the_draft_supersedes_it(murph, model):
    first = murph.say(QUESTION)

    def interrupted(request):
        murph.say("On the main branch, I mean.", thread=first["id"], mention=False)
        return draft()

    model.script["Draft"] = [interrupted]
    murph.settle()

    assert [run.outcome for run in Run.objects.order_by("pk")] == ["abstained", "sent"]
    question = json.loads(model.requests["Draft"][1]["messages"][0]["content"])["question"]["text"]
    assert question == f"{QUESTION}\nOn the main branch, I mean."


def test_a_pasted_secret_does_not_reach_the_model(murph, model):
    secret = "xoxb-" + "1234567890" * 2

    murph.ask(f"{QUESTION} My token is {secret}")

    assert secret not in json.dumps(model.requests)


@pytest.mark.parametrize(("rivals", "shown"), [(0, 3), (6, 7), (20, 13)])
def test_the_model_is_shown_only_the_passages_that_come_near_the_best(murph, model, rivals, shown):
    for number in range(rivals):
        murph.write(f"teams/{number}.md", f"# Build logs\n\nTeam {number} keeps its build logs for a year.\n")
    murph.sync()
    murph.cover()

    murph.ask(QUESTION)

    evidence = json.loads(model.requests["Draft"][0]["messages"][0]["content"])["evidence"]
    assert len(evidence) == shown
    assert "ci/logs.md" in [each["document"] for each in evidence]
