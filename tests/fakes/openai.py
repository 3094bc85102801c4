import json
from collections import defaultdict

from aiohttp import web

from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.server import FakeServer


def choice(finish_reason="stop", **message):
    return {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": None, **message}}


def function_call(name, arguments):
    call = {"id": "call_1", "type": "function", "function": {"name": name, "arguments": arguments}}
    return choice("tool_calls", tool_calls=[call])


class FakeOpenAI(FakeServer):
    """Answers by the title of the schema in the prompt, with a JSON object, a `choice` or an HTTP status."""

    secrets = {}

    def __init__(self):
        self.usual, self.script, self.requests = FakeAnthropic().usual, defaultdict(list), defaultdict(list)
        # The fields that this server does not know.
        self.refuses = set()

    @property
    def config(self):
        return {"model": {"provider": "openai", "name": "llama", "base_url": f"{self.url}/v1"}}

    async def handle(self, request):
        assert request.path == "/v1/chat/completions"
        body = await request.json()
        title = json.loads(body["messages"][0]["content"].splitlines()[-1])["title"]
        self.requests[title].append(body)
        if refused := self.refuses & body.keys():
            return web.json_response({"error": {"message": f"Unsupported parameter: {min(refused)}"}}, status=400)
        answer = self.script[title].pop(0) if self.script[title] else self.usual[title]
        if isinstance(answer, int):
            return web.json_response({"error": {"message": "Down"}}, status=answer)
        choices = [answer if "finish_reason" in answer else choice(content=json.dumps(answer))]
        usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
        completion = {"id": "c1", "object": "chat.completion", "created": 0, "model": body["model"]}
        return web.json_response(completion | {"choices": choices, "usage": usage})
