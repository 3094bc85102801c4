import json
import time
from collections import defaultdict
from uuid import uuid4

from aiohttp import web
from slack_sdk.signature import SignatureVerifier

from tests.fakes.server import FakeServer

WORKSPACE, CHANNEL, BOT = "slack:T1", "C1", "UMURPH"


class FakeSlack(FakeServer):
    """The Web API, signed events and Socket Mode. Each `api_*` method is one of Slack's."""

    secrets = {"SLACK_BOT_TOKEN": "xoxb-dummy", "SLACK_APP_TOKEN": "xapp-dummy", "SLACK_SIGNING_SECRET": "dummy"}

    def __init__(self, mode="http"):
        self.mode = mode
        self.messages, self.calls, self.acks = [], [], []
        self.flags, self.users = {}, {}
        # By method: an error code, 429, "drop" (hang up at once), "lose" (act, then hang up) or a function to call.
        self.faults = defaultdict(list)
        self.socket = None

    @property
    def config(self):
        return {"slack": {"mode": self.mode, "api_url": f"{self.url}/api/"}}

    def write(self, text, user="UASKER", channel=CHANNEL, **fields):
        """Put a message in Slack, and return its event without delivering it."""
        message = {"type": "message", "channel": channel, "user": user, "text": text, "ts": f"{time.time():.6f}"}
        self.messages.append(message | fields)
        return self.messages[-1]

    def deliver(self, client, event, secret="dummy", **extra):
        body, now = json.dumps(self.envelope(event) | extra), str(int(time.time()))
        signature = SignatureVerifier(secret).generate_signature(timestamp=now, body=body)
        headers = {"X-Slack-Request-Timestamp": now, "X-Slack-Signature": signature}
        return client.post("/slack/events", body, content_type="application/json", headers=headers).status_code

    def mention(self, client, text, **fields):
        event = self.write(f"<@{BOT}> {text}", **fields)
        assert [self.deliver(client, event | {"type": kind}) for kind in ("app_mention", "message")] == [200, 200]
        return event

    def push(self, event):
        """Send an event down the socket, and return the id that acknowledges it."""
        frame = {"type": "events_api", "envelope_id": uuid4().hex, "payload": self.envelope(event)}
        self.run(self.socket.send_json(frame))
        return frame["envelope_id"]

    def envelope(self, event):
        return {"type": "event_callback", "team_id": "T1", "event_id": uuid4().hex, "event": event}

    def posts(self, saying=""):
        return [message for message in self.messages if message["user"] == BOT and saying in json.dumps(message)]

    async def handle(self, request):
        if request.path == "/socket":
            return await self._serve_socket(request)
        method = request.path.rpartition("/")[2]
        is_json = request.content_type == "application/json" and request.can_read_body
        fields = {**request.query, **(await request.json() if is_json else await request.post())}
        self.calls.append(method)
        fault = self.faults[method].pop(0) if self.faults[method] else None
        if fault == 429:
            return web.json_response({"ok": False, "error": "ratelimited"}, status=429, headers={"Retry-After": "7"})
        if isinstance(fault, str) and fault not in ("drop", "lose"):
            return web.json_response({"ok": False, "error": fault})
        answer = {} if fault == "drop" else getattr(self, f"api_{method.replace('.', '_')}")(fields)
        if callable(fault):
            await self._loop.run_in_executor(None, fault)
        elif fault:
            request.transport.abort()
        return web.json_response({"ok": True} | answer)

    async def _serve_socket(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": 1})
        self.socket = socket
        async for frame in socket:
            self.acks.append(json.loads(frame.data)["envelope_id"])
        return socket

    def api_auth_test(self, fields):
        return {"team_id": "T1", "team": "Example", "user_id": BOT, "bot_id": "BMURPH"}

    def api_apps_connections_open(self, fields):
        return {"url": f"{self.url.replace('http', 'ws')}/socket"}

    def api_conversations_info(self, fields):
        return {"channel": {"id": fields["channel"], "name": "help", "is_member": True, **self.flags}}

    def api_conversations_members(self, fields):
        return {"members": [BOT, *self.users]}

    def api_users_list(self, fields):
        return {"members": [{"id": user, "team_id": "T1", **flags} for user, flags in self.users.items()]}

    def api_conversations_replies(self, fields):
        thread = [message for message in self.messages if fields["ts"] in (message["ts"], message.get("thread_ts"))]
        start = int(fields.get("cursor", 0))
        more = {"next_cursor": str(start + 2) if start + 2 < len(thread) else ""}
        found = {"messages": thread[start : start + 2], "response_metadata": more}
        return found if thread else {"ok": False, "error": "thread_not_found"}

    def api_chat_postMessage(self, fields):
        return {"ts": self.write(user=BOT, bot_id="BMURPH", **fields)["ts"]}

    def api_chat_postEphemeral(self, fields):
        return {"message_ts": self.write(**fields | {"user": BOT, "only_for": fields["user"]})["ts"]}

    def api_chat_delete(self, fields):
        self.messages[:] = [message for message in self.messages if message["ts"] != fields["ts"]]
        return {}
