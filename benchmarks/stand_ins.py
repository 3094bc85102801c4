"""The tests' fakes of Slack and Anthropic, set up for load."""

import asyncio
import json
import threading
import time
from collections import Counter, defaultdict
from typing import Any

import httpx2
from aiohttp import web

from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.slack import BOT, FakeSlack
from tests.support.handbook import QUESTION

Json = dict[str, Any]


class SlowModel(FakeAnthropic):
    """Takes a fixed time for a call, and keeps only the latest request of each kind."""

    def __init__(self, delay: float) -> None:
        super().__init__()
        self.delay, self.counts = delay, Counter[str]()
        # The API holds an answer to its schema, which requires this.
        self.usual["Draft"] |= {"reading": {"topics": [], "possible_topics": [], "about_now": False}}

    async def handle(self, request: web.BaseRequest) -> web.Response:
        body = await request.read()
        messages = json.dumps(json.loads(body)["messages"], ensure_ascii=False).encode()
        self.counts.update({"calls": 1, "bytes": len(body), "bytes of messages": len(messages)})
        response = await super().handle(request)
        for kept in self.requests.values():
            del kept[:-1]
        await asyncio.sleep(self.delay)
        return response


class BusySlack(FakeSlack):
    """Asks questions from many threads, and counts the replies that stand in each."""

    page_size = 200

    def __init__(self) -> None:
        super().__init__()
        self.replies: Counter[str] = Counter()
        self._answered: dict[str, threading.Event] = defaultdict(threading.Event)
        self._lock = threading.Lock()
        self._http = httpx2.Client(trust_env=False, timeout=30, limits=httpx2.Limits(max_keepalive_connections=0))
        self._by_channel: dict[str, list[Json]] = defaultdict(list)
        self.events_url = ""

    def write(self, text: str, user: str = "UASKER", **fields: Any) -> Json:
        message = super().write(text, user, **fields)
        self._by_channel[message["channel"]].append(message)
        return message

    def _visible(self, fields: Json) -> list[Json]:
        """Without a walk through every channel, which would make the stand-in the slowest part of a soak."""
        return list(self._by_channel[fields["channel"]])

    def question(self, channel: str) -> Json:
        """A new question from a new person, so that nothing can be answered from a cache."""
        with self._lock:
            time.sleep(0.00001)  # A message's time is its id.
            number = len(self.messages)
            event = self.write(f"<@{BOT}> {QUESTION} (ticket {number})", user=f"U{number}", channel=channel)
            self._answered[event["ts"]].clear()
        return event

    def announce(self, event: Json) -> bool:
        """Deliver a mention as Slack does, twice. Returns whether it was acknowledged."""
        try:
            return 200 in [self.deliver(self, event | {"type": kind}) for kind in ("app_mention", "message")]
        except httpx2.TransportError:
            return False

    def wait_for_reply(self, event: Json, seconds: float = 40) -> bool:
        return self._answered[event["ts"]].wait(seconds)

    def post(self, path: str, body: str, content_type: str, headers: dict[str, str]) -> httpx2.Response:
        return self._http.post(self.events_url + path, content=body, headers={"Content-Type": content_type, **headers})

    def api_chat_postMessage(self, fields: Json) -> Json:
        with self._lock:
            time.sleep(0.00001)
            answer = super().api_chat_postMessage(fields)
        if "45 days" in fields["text"]:
            self.replies[fields["thread_ts"]] += 1
            self._answered[fields["thread_ts"]].set()
        return answer

    def api_chat_delete(self, fields: Json) -> Json:
        channel = self._by_channel[fields["channel"]]
        for message in [each for each in channel if each["ts"] == fields["ts"]]:
            channel.remove(message)
            self.replies[message["thread_ts"]] -= "45 days" in message["text"]
        return {}
