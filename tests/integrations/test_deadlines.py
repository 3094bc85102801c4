import asyncio
import threading

import pytest
from aiohttp import web
from pydantic import BaseModel

from integrations import deadlines, http
from integrations.channels.base import UncertainPost
from integrations.channels.slack import api as slack_api
from integrations.errors import MurphError, ServiceError
from integrations.host.files import parse_yaml
from integrations.jobs.pending import Pending
from integrations.providers.base import Request, Tool
from integrations.providers.timed import Timed
from integrations.runtime import runtime
from integrations.sources.linear.api import LinearApi
from tests.fakes.server import FakeServer
from tests.support.handbook import QUESTION


class Ping(BaseModel):
    ready: bool


class Dripping(FakeServer):
    """Never falls silent, and never ends."""

    def __init__(self):
        self.hung_up_on = threading.Event()

    async def handle(self, request):
        response = web.StreamResponse(headers={"content-type": "application/json"})
        await response.prepare(request)
        try:
            while True:
                await response.write(b" ")
                await asyncio.sleep(0.01)
        finally:
            self.hung_up_on.set()


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_a_model_that_drips_is_given_up_on(murph, provider):
    with Dripping() as server:
        murph.secrets["ANTHROPIC_API_KEY"] = "dummy"
        murph.configure(model={"provider": provider, "name": "m", "base_url": server.url, "timeout": 0.2})

        with pytest.raises(ServiceError, match="did not answer"):
            runtime.current().model("draft").complete(Request("draft", "", "Ready?", Ping, print))
        assert server.hung_up_on.wait(60)


def test_a_post_that_slack_answers_in_drips_may_have_been_made(monkeypatch):
    monkeypatch.setattr(slack_api, "TIMEOUT", 0.1)

    with Dripping() as server, pytest.raises(UncertainPost):
        slack_api.WebApi(server.url, "xoxb-dummy").write("chat.postMessage", channel="C1", text="Hello")


def test_a_run_ends_though_slack_repeats_its_cursor(murph, in_slack):
    in_slack.cover()
    in_slack.fake.api_conversations_replies = lambda _: {"messages": [], "response_metadata": {"next_cursor": "same"}}

    run = in_slack.ask(QUESTION, thread=in_slack.write("Hello.", mention=False)["ts"])

    assert run.outcome == "failed" and "pages never end" in run.reason


def test_a_service_that_drips_is_hung_up_on(monkeypatch):
    monkeypatch.setattr(http, "TIMEOUT_SECONDS", 0.1)

    with Dripping() as server, pytest.raises(ServiceError, match="The wiki did not answer"):
        http.Service("The wiki", server.url).json("GET", "/")


def test_a_provider_that_was_given_up_on_runs_no_more_tools():
    late, ended, called = threading.Event(), threading.Event(), []

    class Late:
        def warm_up(self):
            pass

        def complete(self, request):
            late.wait()
            try:
                request.run_tool("look", {"ready": True})
            finally:
                ended.set()

    request = Request("draft", "", "Ready?", Ping, print, tools=[Tool("look", "", Ping, called.append)])
    with pytest.raises(ServiceError):
        Timed(Late(), 0.01).complete(request)
    late.set()

    assert ended.wait(30) and not called


def test_a_wait_ends_with_the_deadline_of_the_whole():
    never = threading.Event()

    with deadlines.within(0.01, "The run"), pytest.raises(ServiceError, match=r"The run took over 0\.01 s"):
        Pending("wiki", never.wait, 600).result()
    never.set()


def test_a_cursor_that_repeats_is_not_followed_again():
    class Circling(FakeServer):
        async def handle(self, request):
            page = {"nodes": [{}], "pageInfo": {"hasNextPage": True, "endCursor": "same"}}
            return web.json_response({"data": {"page": page}})

    with Circling() as server, pytest.raises(ServiceError, match="pages never end"):
        list(LinearApi(server.url, lambda: "key").nodes("{}"))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "aliases repeat"),
        ("a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(40)), "aliases"),
        ("a: &a [*a]", "aliases repeat"),
        ("a: " + "[" * 5000, "nested more than"),
    ],
    ids=["doubling", "merging", "circular", "deep"],
)
def test_yaml_that_would_unfold_without_end_is_refused(text, complaint):
    with pytest.raises(MurphError, match=complaint):
        parse_yaml(text, "profile.yaml")


def test_an_ordinary_alias_is_fine():
    assert parse_yaml("a: &hours [9, 17]\nb: *hours", "config.yaml")["b"] == [9, 17]
