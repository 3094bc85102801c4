"""The planner and the model's tools, with sources and tools that a plugin could register."""

import json
import threading

import pytest
from pydantic import BaseModel

from coverage.drafting.tools import MAX_CALLS
from integrations.errors import ServiceError
from integrations.runtime import runtime
from integrations.sources.base import ConnectedSource, Document, Evidence, ReadTool, SourceOptions
from tests.fakes.anthropic import Stop, classification, draft, tool_call
from tests.support.handbook import QUESTION
from tests.support.sources import cited, failures

ON_CALL = "Grace is on call for payments."


class Service(BaseModel):
    service: str


class Asked:
    def __init__(self, search):
        self.search = search


@pytest.fixture(autouse=True)
def covered(murph):
    murph.cover(profile="yolo")


def add_source(name, search, local=False, **options):
    connection = ConnectedSource(name, SourceOptions(kind=name, **options), Asked(search), live=False, local=local)
    runtime.current().sources[name] = connection


def add_tool(**options):
    asked = []

    def read(arguments, place):
        asked.append((arguments.service, place.channel))
        return [Document("rota", "", "Rota", ON_CALL)]

    runtime.current().tools = {"on call": ReadTool("Who is on call.", Service, read, **options)}
    return asked


def test_remote_sources_are_read_at_once_and_local_ones_on_the_runs_thread(murph):
    together, threads = threading.Barrier(3), []

    def meet(query, place):
        together.wait(20)
        return []

    for name in ("one", "two", "three"):
        add_source(name, meet, timeout=30)
    add_source("near", lambda query, place: threads.append(threading.current_thread()) or [], local=True)

    assert failures(murph.ask(QUESTION)) == {}
    assert set(threads) == {threading.current_thread()}


@pytest.mark.parametrize("local", [True, False])
@pytest.mark.parametrize("error", [KeyError("xoxb-" + "1" * 20), SystemExit(1), ServiceError("xoxb-" + "1" * 20)])
def test_whatever_a_source_raises_is_recorded_and_the_run_goes_on(murph, error, local):
    def search(query, place):
        raise error

    add_source("flaky", search, local=local)

    run = murph.ask(QUESTION)

    assert (run.outcome, list(failures(run))) == ("sent", ["flaky"])
    assert "xoxb" not in failures(run)["flaky"]


def test_a_source_that_hangs_is_left_behind(murph):
    release = threading.Event()
    add_source("stuck", lambda query, place: release.wait() and [], timeout=0.05)

    run = murph.ask(QUESTION)
    release.set()

    assert (run.outcome, failures(run)) == ("sent", {"stuck": "It did not answer within 0.05 s."})


def test_a_draft_is_held_when_the_best_document_could_not_be_read(murph, monkeypatch):
    murph.write("servers/logs.md", "# Old set-up\n\nOn the old servers the build logs were kept for 7 days.")
    murph.sync()
    murph.write("ci/logs.md", b"\0")

    run = murph.ask(QUESTION)

    assert (run.outcome, run.gate) == ("queued", "missed_evidence")


def test_any_source_can_be_marked_untrusted(murph):
    murph.configure(sources={"handbook": murph.config["sources"]["handbook"] | {"trusted": False}})

    assert murph.ask(QUESTION).gate == "outside_evidence"


def test_a_narrowed_source_is_closed_to_the_models_search_too(murph, model):
    asked = []
    add_source("finance", lambda *_: asked.append(1) or [Evidence("finance", "a", "", "Text.")], channels=["finance"])
    model.script["Draft"] = [tool_call("search", query="revenue"), draft()]

    assert murph.ask(QUESTION).outcome == "sent"
    assert asked == []


@pytest.mark.parametrize(("trusted", "outcome"), [(False, "queued"), (True, "sent")])
def test_a_tools_result_is_evidence(murph, model, trusted, outcome):
    asked = add_tool(trusted=trusted)
    model.script["Draft"] = [tool_call("on_call", service="payments"), draft(ON_CALL, ON_CALL)]

    run = murph.ask("Who is on call for payments right now?")

    assert (run.outcome, cited(run), asked) == (outcome, [("on call", "rota")], [("payments", "help")])


def test_a_reply_that_cites_a_tool_can_be_approved(murph, model):
    add_tool()
    model.script["Draft"] = [tool_call("on_call", service="payments"), draft(ON_CALL, ON_CALL)]
    run = murph.ask("Who is on call for payments?")

    murph.decide(murph.review(run))
    murph.settle()

    assert murph.replies(run) == [ON_CALL]


@pytest.mark.parametrize("public", [True, False])
def test_only_public_tools_run_for_outsiders(murph, model, public):
    asked = add_tool(public=public)
    model.script["Draft"] = [tool_call("on_call", service="payments"), draft(ON_CALL, ON_CALL)]

    murph.ask("Who is on call for payments?", external=True)

    assert len(asked) == public


def test_no_tool_runs_for_a_blocked_message(murph, model):
    asked = add_tool()
    model.usual["Classification"] = classification(intent="HARMFUL", harm_score=0.99)
    model.script["Draft"] = [tool_call("on_call", service="payments"), draft()]

    assert murph.ask(QUESTION).outcome == "blocked"
    assert asked == []


def test_the_tools_share_one_budget(murph, model):
    asked = add_tool()
    calls = [{"type": "tool_use", "id": f"t{n}", "name": "on_call", "input": {"service": "a"}} for n in range(9)]
    model.script["Draft"] = [Stop("tool_use", *calls), draft()]

    murph.ask(QUESTION)

    assert len(asked) == MAX_CALLS
    assert "No more reads" in json.dumps(model.requests["Draft"][1])
