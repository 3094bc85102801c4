import json
import sys

import pytest

from integrations.channels.base import Audience
from integrations.errors import MurphError
from integrations.runtime import configuring
from integrations.sources.base import Place
from tests.fakes import mcp_server
from tests.fakes.anthropic import draft, tool_call
from tests.fakes.mcp_server import FACT, FakeMcp
from tests.support.sources import cited, failures, source

QUESTION = "Who owns the payments service?"
SEARCH = {"tool": "search", "argument": "text"}


@pytest.fixture
def server(attach):
    yield attach("catalogue", FakeMcp(), timeout=30)
    source("catalogue").close()


def offered(model):
    return [tool["name"] for tool in model.requests["Draft"][0]["tools"]]


@pytest.mark.parametrize(("trusted", "outcome"), [(False, "queued"), (True, "sent")])
def test_a_search_tool_answers_with_no_model(murph, attach, server, trusted, outcome):
    attach("catalogue", search=SEARCH, trusted=trusted, timeout=30)

    run = murph.ask(QUESTION)

    assert (run.outcome, cited(run)) == (outcome, [("catalogue", "search")])
    assert server.calls == [("search", QUESTION)]


def test_the_model_may_call_only_the_listed_tools(murph, server, model):
    model.script["Draft"] = [
        tool_call("catalogue_environment", arguments='{"text": "all"}'),
        tool_call("catalogue_owner", arguments='{"service": "payments"}'),
        draft(FACT, FACT),
    ]

    run = murph.ask(QUESTION)

    assert offered(model) == ["search", "catalogue_owner"]
    assert server.calls == [("owner", "payments")]
    assert (run.gate, cited(run)) == ("outside_evidence", [("catalogue", "owner")])


@pytest.mark.parametrize("arguments", ['{"wrong": 1}', "[1]", "not JSON"])
def test_a_tools_error_is_not_evidence(murph, server, model, arguments):
    model.script["Draft"] = [tool_call("catalogue_owner", arguments=arguments), draft("No.", "", "abstain")]

    run = murph.ask(QUESTION)

    assert list(json.loads(model.requests["Draft"][1]["messages"][-1]["content"][0]["content"])) == ["unread"]
    assert list(failures(run)) == ["catalogue"]


def test_outsiders_get_no_tools(murph, server, model):
    murph.ask(QUESTION, external=True)

    assert offered(model) == ["search"]


@pytest.mark.parametrize(("status", "words"), [(401, "revoked"), (429, "rate limit")])
def test_a_refusal_is_recorded_and_the_next_question_connects_again(murph, attach, server, status, words):
    attach("catalogue", search=SEARCH, timeout=30)
    server.status = status

    assert words in failures(murph.ask(QUESTION))["catalogue"]
    server.status = None
    assert FACT in murph.ask(QUESTION).action.text


def test_a_slow_tool_is_given_up_on(murph, attach, server):
    attach("catalogue", search=SEARCH, timeout=0.5)

    assert list(failures(murph.ask("Who slowly owns the payments service?"))) == ["catalogue"]


def test_the_connection_test_finds_a_misspelt_tool(attach, server):
    attach("catalogue", tools=["ownr"], timeout=30)

    with pytest.raises(MurphError, match="Did you mean 'owner'"):
        source("catalogue").check()


def test_a_command_gets_only_its_own_secrets_and_is_restarted_after_a_crash(murph, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-for-children")
    murph.secrets |= FakeMcp.secrets
    options = {"kind": "mcp", "command": sys.executable, "args": ["-P", mcp_server.__file__], "timeout": 30}
    options |= {"env": ["CATALOGUE_TOKEN"], "search": {"tool": "environment", "argument": "text"}}
    murph.configure(sources={"local": options})
    place = Place("web", "help", Audience.TEAM)

    with pytest.raises(MurphError):
        source("local").search("crash", place)
    names = " ".join(each.text for each in source("local").search("all", place)).split()
    source("local").close()

    assert "CATALOGUE_TOKEN" in names
    assert "ANTHROPIC_API_KEY" not in names


def test_a_command_that_is_not_there_is_named(murph):
    murph.configure(sources={"local": {"kind": "mcp", "command": "no-such-server", "tools": ["search"]}})

    with pytest.raises(MurphError, match="no-such-server"):
        source("local").check()


def test_a_server_needs_a_list_of_tools(murph):
    with pytest.raises(MurphError, match="list the read-only 'tools'"):
        configuring.change({"sources.local": {"kind": "mcp", "command": "server"}}, by="tests")
