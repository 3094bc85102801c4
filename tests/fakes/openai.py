import json
from collections import defaultdict

from aiohttp import web

from tests.fakes import specs
from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.server import FakeServer


def choice(finish_reason="stop", **message):
    return {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": None, **message}}


def function_call(name, arguments):
    call = {"id": "call_1", "type": "function", "function": {"name": name, "arguments": arguments}}
    return choice("tool_calls", tool_calls=[call])


def refusal(message, status=400):
    return web.json_response({"error": {"message": message}}, status=status)


class FakeOpenAI(FakeServer):
    """A compatible server that behaves as Ollama does.

    It answers by the title of the schema in the prompt, with a JSON object, a `choice` or an HTTP status.
    """

    secrets = {}

    def __init__(self):
        self.usual, self.script, self.requests = FakeAnthropic().usual, defaultdict(list), defaultdict(list)
        # The fields that this server does not know.
        self.refuses = set()
        # It reads this many tokens of a prompt, and drops the rest without a word.
        self.context = 32_768
        # Otherwise it ignores them, as llama.cpp does.
        self.template_has_tools = True

    @property
    def config(self):
        return {"model": {"provider": "openai", "name": "llama", "base_url": f"{self.url}/v1"}}

    def next_answer(self, title):
        return self.script[title].pop(0) if self.script[title] else self.usual[title]

    async def handle(self, request):
        assert request.path == "/v1/chat/completions"
        body = await request.json()
        specs.check_body("openai-openapi-slice.json", "/chat/completions", body)
        title = json.loads(body["messages"][0]["content"].splitlines()[-1])["title"]
        self.requests[title].append(body)
        if refused := self.refuses & body.keys():
            return refusal(f"Unsupported parameter: {min(refused)}")
        answer = self.next_answer(title)
        if isinstance(answer, int):
            return refusal("Down", answer)
        if answer.get("finish_reason") == "tool_calls" and "response_format" in body:
            answer = choice(content="{}")
        choices = [answer if "finish_reason" in answer else choice(content=json.dumps(answer))]
        prompt = body["messages"] + (body.get("tools", []) if self.template_has_tools else [])
        read = min(len(json.dumps(prompt)) // 3, self.context)
        usage = {"prompt_tokens": read, "completion_tokens": 100, "total_tokens": read + 100}
        completion = {"id": "c1", "object": "chat.completion", "created": 0, "model": body["model"]}
        return web.json_response(completion | {"choices": choices, "usage": usage})


class FakeHostedOpenAI(FakeOpenAI):
    """OpenAI itself, with a reasoning model. A `choice` is given as the Responses API would give it."""

    async def handle(self, request):
        body = await request.json()
        if request.path != "/v1/responses":
            if "tools" in body and body.get("reasoning_effort") != "none":
                return refusal("Function tools with reasoning_effort are not supported here. Use /v1/responses.")
            return await super().handle(request)
        asked = body["text"]["format"]
        if '"default":' in json.dumps(asked["schema"]):
            return refusal("Invalid schema: 'default' is not permitted.")
        kinds = [item.get("type") for item in body["input"]]
        if kinds.count("function_call") > sum("encrypted_content" in item for item in body["input"]):
            return refusal("A function_call was provided without its required reasoning item.")
        self.requests[asked["name"]].append(body)
        if isinstance(answer := self.next_answer(asked["name"]), int):
            return refusal("Down", answer)
        answer = answer if "finish_reason" in answer else choice(content=json.dumps(answer))
        cut = {"length": "max_output_tokens", "content_filter": "content_filter"}.get(answer["finish_reason"])
        state = {"status": "incomplete", "incomplete_details": {"reason": cut}} if cut else {"status": "completed"}
        thought = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}
        usage = {"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100}
        output = [thought, _item(answer["message"])]
        return web.json_response({"id": "resp_1", "object": "response", "output": output, "usage": usage} | state)


def _item(message):
    if calls := message.get("tool_calls"):
        return {"type": "function_call", "id": "fc_1", "call_id": calls[0]["id"], **calls[0]["function"]}
    said = {"type": "output_text", "text": message["content"] or "", "annotations": []}
    part = {"type": "refusal", "refusal": message["refusal"]} if "refusal" in message else said
    return {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [part]}
