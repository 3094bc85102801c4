import json
import time
from collections import defaultdict
from urllib.parse import urlencode
from uuid import uuid4

from aiohttp import web
from slack_sdk.signature import SignatureVerifier

from tests.fakes.server import FakeServer

WORKSPACE, CHANNEL, BOT = "slack:T1", "C1", "UMURPH"
# A token that holds this word belongs to a second workspace, T2.
OTHER = "other"
SCOPES = (
    "app_mentions:read,chat:write,channels:history,channels:read,groups:history,groups:read,users:read,"
    "commands,im:history,im:write,files:read"
)


class FakeSlack(FakeServer):
    """The Web API, signed events and Socket Mode. Each `api_*` method is one of Slack's."""

    secrets = {"SLACK_BOT_TOKEN": "xoxb-dummy", "SLACK_APP_TOKEN": "xapp-dummy", "SLACK_SIGNING_SECRET": "dummy"}

    page_size = 2

    def __init__(self, mode="http"):
        self.mode = mode
        self.messages, self.calls, self.acks, self.views = [], [], [], []
        # Fields of every channel, and of each person. All the people are in every channel.
        self.flags, self.users = {}, {}
        # People who are in no channel, and how many people a page of the list holds.
        self.absent, self.people_a_page = set(), 200
        # Fields of one channel.
        self.channels = {CHANNEL: {"name": "help"}}
        self.scopes, self.revoked = SCOPES, set()
        # By method: an error code, 429, "drop" (hang up at once), "lose" (act, then hang up) or a function to call.
        self.faults = defaultdict(list)
        self.sockets, self.files = [], {}

    @property
    def config(self):
        return {"slack": {"mode": self.mode, "api_url": f"{self.url}/api/"}}

    @property
    def socket(self):
        return self.sockets[-1] if self.sockets else None

    def write(self, text, user="UASKER", channel=CHANNEL, **fields):
        """Put a message in Slack, and return its event without delivering it."""
        # A `ts` is a message's id, so two in the same microsecond must differ.
        while (ts := f"{time.time():.6f}") in (each["ts"] for each in self.messages[-1:]):
            pass
        message = {"type": "message", "channel": channel, "user": user, "text": text, "ts": ts}
        self.messages.append(message | fields)
        return self.messages[-1]

    def upload(self, name, media_type, data):
        """The entry for a message's `files`."""
        self.files[key := f"F{len(self.files) + 1}"] = data
        url = f"{self.url}/files-pri/{key}"
        return {
            "id": key,
            "name": name,
            "mimetype": media_type,
            "size": len(data),
            "mode": "hosted",
            "url_private": url,
        }

    def deliver(self, client, event, secret="dummy", **extra):
        return self._signed(client, json.dumps(self.envelope(event) | extra), "application/json", secret).status_code

    def mention(self, client, text, **fields):
        event = self.write(f"<@{BOT}> {text}", **fields)
        assert [self.deliver(client, event | {"type": kind}) for kind in ("app_mention", "message")] == [200, 200]
        return event

    def click(self, client, message, label, user="UASKER"):
        """Press a button. Returns what the person is then told."""
        [button] = [each for each in self.buttons(message) if each["text"]["text"] == label]
        where = {"channel": {"id": message["channel"]}, "message": message, "trigger_id": "1.2"}
        before = len(self.messages)
        self._interact(client, "block_actions", user, actions=[button], **where)
        return " ".join(each["text"] for each in self.messages[before:] if each.get("only_for") == user)

    def submit(self, client, text, user="UASKER"):
        """Fill in the open form. Returns the error that it shows, if any."""
        view = self.views[-1]
        [block] = view["blocks"]
        state = {"values": {block["block_id"]: {block["element"]["action_id"]: {"value": text}}}}
        body = self._interact(client, "view_submission", user, view=view | {"state": state}).content
        return json.loads(body)["errors"][block["block_id"]] if body else ""

    def command(self, client, text, user="UASKER", channel=CHANNEL):
        fields = {"command": "/murph", "text": text, "user_id": user, "channel_id": channel, "team_id": "T1"}
        return self._signed(client, urlencode(fields), "application/x-www-form-urlencoded").json()["text"]

    def buttons(self, message):
        return [each for block in message["blocks"] if block["type"] == "actions" for each in block["elements"]]

    def push(self, event, socket=-1):
        """Send an event down the socket, and return the id that acknowledges it."""
        frame = {"type": "events_api", "envelope_id": uuid4().hex, "payload": self.envelope(event)}
        self.run(self.sockets[socket].send_json(frame))
        return frame["envelope_id"]

    def envelope(self, event):
        return {"type": "event_callback", "team_id": "T1", "event_id": uuid4().hex, "event": event}

    def posts(self, saying=""):
        return [message for message in self.messages if message["user"] == BOT and saying in json.dumps(message)]

    def _interact(self, client, kind, user, **fields):
        body = urlencode({"payload": json.dumps({"type": kind, "team": {"id": "T1"}, "user": {"id": user}, **fields})})
        response = self._signed(client, body, "application/x-www-form-urlencoded")
        assert response.status_code == 200
        return response

    def _signed(self, client, body, content_type, secret="dummy"):
        now = str(int(time.time()))
        signature = SignatureVerifier(secret).generate_signature(timestamp=now, body=body)
        headers = {"X-Slack-Request-Timestamp": now, "X-Slack-Signature": signature}
        return client.post("/slack/events", body, content_type=content_type, headers=headers)

    async def handle(self, request):
        if request.path == "/socket":
            return await self._serve_socket(request)
        method = request.path.rpartition("/")[2]
        if request.path.startswith("/files-pri/"):
            return self._serve_file(request, method)
        is_json = request.content_type == "application/json" and request.can_read_body
        fields = {**request.query, **(await request.json() if is_json else await request.post())}
        fields["token"] = request.headers.get("Authorization", "").removeprefix("Bearer ")
        self.calls.append(method)
        fault = self.faults[method].pop(0) if self.faults[method] else None
        fault = "token_revoked" if fields["token"] in self.revoked else fault
        if fault == 429:
            return web.json_response({"ok": False, "error": "ratelimited"}, status=429, headers={"Retry-After": "7"})
        if isinstance(fault, str) and fault not in ("drop", "lose"):
            return web.json_response({"ok": False, "error": fault})
        answer = {} if fault == "drop" else getattr(self, f"api_{method.replace('.', '_')}")(fields)
        if callable(fault):
            await self._loop.run_in_executor(None, fault)
        elif fault:
            request.transport.abort()
        return web.json_response({"ok": True} | answer, headers={"X-OAuth-Scopes": self.scopes})

    def _serve_file(self, request, key):
        self.calls.append("download")
        if (
            "files:read" in self.scopes
            and request.headers.get("Authorization") == "Bearer xoxb-dummy"
            and self.files[key]
        ):
            return web.Response(body=self.files[key], content_type="application/octet-stream")
        return web.Response(text="<html>Sign in to Example</html>", content_type="text/html")

    async def _serve_socket(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": 1})
        self.sockets.append(socket)
        async for frame in socket:
            self.acks.append(json.loads(frame.data)["envelope_id"])
        return socket

    def api_auth_test(self, fields):
        team = {"team_id": "T2", "team": "Other"} if OTHER in fields["token"] else {"team_id": "T1", "team": "Example"}
        return {**team, "user_id": BOT, "bot_id": "BMURPH", "url": "https://example.slack.com/"}

    def api_apps_connections_open(self, fields):
        return {"url": f"{self.url.replace('http', 'ws')}/socket"}

    def api_conversations_info(self, fields):
        channel = {"id": fields["channel"], "name": "help", "is_member": True}
        return {"channel": channel | self.flags | self.channels.get(fields["channel"], {})}

    def api_conversations_list(self, fields):
        return {"channels": [self.api_conversations_info({"channel": key})["channel"] for key in self.channels]}

    def api_conversations_open(self, fields):
        return {"channel": {"id": f"D{fields['users']}"}}

    def api_conversations_members(self, fields):
        return {"members": [BOT, *(user for user in self.users if user not in self.absent)]}

    def api_files_info(self, fields):
        return {"file": {"id": fields["file"], "url_private": f"{self.url}/files-pri/{fields['file']}"}}

    def api_users_info(self, fields):
        key = fields["user"]
        return {"user": {"id": key, "name": key, "team_id": "T1", **self.users.get(key, {})}}

    def api_users_list(self, fields):
        start = int(fields.get("cursor", 0))
        end = start + min(int(fields["limit"]), self.people_a_page)
        members = [self.api_users_info({"user": user})["user"] for user in list(self.users)[start:end]]
        return {"members": members, "response_metadata": {"next_cursor": str(end) if end < len(self.users) else ""}}

    def api_conversations_history(self, fields):
        if fields["channel"] != fields["channel"].upper():
            return {"ok": False, "error": "channel_not_found"}
        if not self.api_conversations_info(fields)["channel"]["is_member"]:
            return {"ok": False, "error": "not_in_channel"}
        visible = self._visible(fields)
        latest = {each["thread_ts"]: {"latest_reply": each["ts"]} for each in visible if "thread_ts" in each}
        roots = [each | latest.get(each["ts"], {}) for each in reversed(visible) if "thread_ts" not in each]
        return self._page(roots, fields)

    def api_conversations_replies(self, fields):
        thread = [each for each in self._visible(fields) if fields["ts"] in (each["ts"], each.get("thread_ts"))]
        newer = [each for each in thread[1:] if each["ts"] > fields.get("oldest", "")]
        return self._page([thread[0], *newer], fields) if thread else {"ok": False, "error": "thread_not_found"}

    def api_chat_postMessage(self, fields):
        if too_long := self._refusal(fields):
            return too_long
        if not any(each["ts"] == fields.get("thread_ts") for each in reversed(self.messages)):
            fields.pop("thread_ts", None)
        message = self.write(user=BOT, bot_id="BMURPH", **fields)
        return {"ts": message["ts"], "channel": message["channel"], "message": message}

    def api_chat_postEphemeral(self, fields):
        if fields["user"] in self.absent:
            return {"ok": False, "error": "user_not_in_channel"}
        # In a thread with no replies, Slack accepts it and shows it nowhere.
        thread = fields.get("thread_ts")
        if thread and not any(each.get("thread_ts") == thread for each in self._visible(fields)):
            return {"message_ts": f"{time.time():.6f}"}
        return {"message_ts": self.write(**fields | {"user": BOT, "only_for": fields["user"]})["ts"]}

    def api_chat_update(self, fields):
        if not (found := [each for each in self._visible(fields) if each["ts"] == fields["ts"]]):
            return {"ok": False, "error": "message_not_found"}
        if len(fields["text"].encode()) > 4000:
            return {"ok": False, "error": "msg_too_long"}
        found[0].update(fields)
        return {"ts": fields["ts"]}

    def api_chat_delete(self, fields):
        if not (found := [each for each in self._visible(fields) if each["ts"] == fields["ts"]]):
            return {"ok": False, "error": "message_not_found"}
        self.messages.remove(found[0])
        return {}

    def api_views_open(self, fields):
        self.views.append(fields["view"])
        return {}

    def _visible(self, fields):
        return [each for each in self.messages if each["channel"] == fields["channel"] and "only_for" not in each]

    def _page(self, messages, fields):
        start = int(fields.get("cursor", 0))
        end = start + self.page_size
        return {"messages": messages[start:end], "response_metadata": {"next_cursor": str(end) * (end < len(messages))}}

    def _refusal(self, fields):
        if len(json.dumps(fields["blocks"], ensure_ascii=False)) > 13_200:
            return {"ok": False, "error": "msg_blocks_too_long"}
        sections = [block["text"]["text"] for block in fields["blocks"] if block["type"] == "section"]
        fits = len(fields["blocks"]) <= 50 and all(0 < len(text) <= 3000 for text in sections)
        return None if fits else {"ok": False, "error": "invalid_blocks"}
