import asyncio
import json
from collections import defaultdict

from aiohttp import web

from tests.fakes.server import FakeServer
from tests.support.handbook import FACT


def draft(text=FACT, quote=FACT, action="reply", confidence=0.95):
    claims = [{"text": text, "quote": quote}] if quote else []
    return {"action": action, "claims": claims, "text": text, "confidence": confidence}


def review(**changes):
    content = {"claims": [{"supported": True}], "grounded": True, "answers_question": True}
    return content | {"topics": [], "risk": "low", "reason": "Checked."} | changes


def classification(**changes):
    content = {"explanation": "Read.", "intent": "VALID", "category": "none", "harm_score": 0.0}
    return content | {"confidence": 0.9, "key_terms": []} | changes


class Stop:
    """An answer with its own stop reason and content blocks."""

    def __init__(self, reason, *content, category=None):
        self.reason, self.content = reason, list(content)
        self.details = {"type": "refusal", "category": category} if reason == "refusal" else None


def tool_call(name, /, **arguments):
    return Stop("tool_use", {"type": "tool_use", "id": "toolu_1", "name": name, "input": arguments})


class FakeAnthropic(FakeServer):
    """Answers by the title of the schema that was asked for.

    An answer is a JSON object, a `Stop`, an HTTP status, or a function from the request to one of those.
    Answers in `script` are used once, and then the `usual` one.
    """

    secrets = {"ANTHROPIC_API_KEY": "dummy"}

    def __init__(self):
        self.usual = {"Draft": draft(), "Review": review(), "Classification": classification()}
        self.usual["Ping"] = {"ready": True}
        self.usual["ZeusDecision"] = {"decision": "CONTINUE_MONITORING", "explanation": "Nothing more so far."}
        self.script, self.requests, self.unexpected = defaultdict(list), defaultdict(list), []

    @property
    def config(self):
        return {"model": {"provider": "anthropic", "base_url": self.url}}

    async def handle(self, request):
        body = await request.json()
        title = body["output_config"]["format"]["schema"]["title"]
        self.requests[title].append(body)
        if title not in self.usual and not self.script[title]:
            self.unexpected.append(title)
        answer = self.script[title].pop(0) if self.script[title] else self.usual.get(title, 400)
        if "reasoning" in body["output_config"]["format"]["schema"].get("properties", {}):
            answer = Stop("refusal", category="reasoning_extraction")
        if callable(answer):
            answer = await asyncio.to_thread(answer, body)
        if isinstance(answer, int):
            return web.json_response(
                {"type": "error", "error": {"type": "api_error", "message": "Down"}}, status=answer
            )
        if isinstance(answer, dict):
            thinking = {"type": "thinking", "thinking": "Hm.", "signature": "signed"}
            answer = Stop("end_turn", thinking, {"type": "text", "text": json.dumps(answer)})
        usage = {"input_tokens": 1000, "cache_read_input_tokens": 500, "output_tokens": 100}
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"], "usage": usage}
        stop = {"stop_reason": answer.reason, "stop_details": answer.details}
        return web.json_response(message | {"content": answer.content} | stop)
