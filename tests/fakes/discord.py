import itertools
import json
import re
from collections import defaultdict
from datetime import UTC, datetime

from aiohttp import web
from discord.utils import time_snowflake

from tests.fakes import specs
from tests.fakes.server import FakeServer
from tests.support.servers import eventually

GUILD, CHANNEL, FORUM, BOT, OWN_ROLE, OTHER_ROLE, ASKER = "100", "201", "202", "900", "901", "902", "501"
WORKSPACE = f"discord:{GUILD}"
TEXT, DM, PUBLIC_THREAD, PRIVATE_THREAD, FORUM_TYPE = 0, 1, 11, 12, 15
MESSAGE_CONTENT_LIMITED = 1 << 19
VIEW_CHANNEL = 1 << 10


class Refusal(Exception):
    def __init__(self, status, code, message="Refused"):
        self.status, self.body = status, {"code": code, "message": message}


def route(method, pattern):
    def mark(handler):
        handler.route = method, re.compile(pattern.replace("{}", r"([\w@]+)"))
        return handler

    return mark


def user(key):
    return {"id": key, "username": f"user{key}", "discriminator": "0", "avatar": None, "bot": key == BOT}


class FakeDiscord(FakeServer):
    """The gateway, with resuming, and the REST routes that Murph uses."""

    secrets = {"DISCORD_BOT_TOKEN": "dummy"}

    def __init__(self):
        self.channels = {}
        self.add_channel(CHANNEL, name="help")
        self.add_channel(FORUM, FORUM_TYPE, name="forum")
        self.internal, self.whole_team = [], [CHANNEL, FORUM]
        self.messages, self.calls, self.commands, self.responses = [], [], [], defaultdict(list)
        self.flags, self.permissions = MESSAGE_CONTENT_LIMITED, 309237713920
        self.revoked, self.close_code, self.may_read_history, self.closed_dms = False, None, True, set()
        # By handler: a `Refusal`, 429, "drop" (hang up at once) or "lose" (act, then hang up).
        self.faults = defaultdict(list)
        self.sockets, self.frames, self.logins, self.resumable = [], [], [], True
        # By person: their roles, or None for someone who is not in the server.
        self.members = {BOT: [OWN_ROLE]}
        self.files = {}
        self._nonces, self._count = {}, itertools.count()

    @property
    def config(self):
        urls = {"api_url": f"{self.url}/api", "gateway_url": self._gateway}
        return {"discord": {**urls, "internal": self.internal, "whole_team": self.whole_team}}

    @property
    def _gateway(self):
        return f"{self.url.replace('http', 'ws')}/gateway"

    def add_channel(self, key, kind=TEXT, **fields):
        self.channels[key] = {"id": key, "type": kind, "guild_id": GUILD, "name": key, "position": 0} | fields
        return key

    def write(self, content, author=ASKER, channel=CHANNEL, reply_to=None, **fields):
        """Put a message in Discord, and return it without telling the gateway."""
        now = datetime.now(UTC)
        message = {
            "id": self.new_id(),
            "type": 19 if reply_to else 0,
            "channel_id": channel,
            "author": user(author),
            "content": content,
            "timestamp": now.isoformat(),
            "mentions": [user(key) for key in re.findall(r"<@!?(\d+)>", content)],
            "mention_roles": re.findall(r"<@&(\d+)>", content),
            "mention_everyone": "@everyone" in content,
            "edited_timestamp": None,
            "tts": False,
            "pinned": False,
            "attachments": [],
            "embeds": [],
        }
        if reply_to:
            message["message_reference"] = {"message_id": reply_to["id"], "channel_id": channel}
            message["referenced_message"] = reply_to
        self.messages.append(message | fields)
        self.channels[channel]["last_message_id"] = self.messages[-1]["id"]
        return self.messages[-1]

    def upload(self, name, media_type, data):
        """The entry for a message's `attachments`."""
        self.files[key := self.new_id()] = data
        urls = dict.fromkeys(["url", "proxy_url"], f"{self.url}/attachments/{key}")
        return {"id": key, "filename": name, "content_type": media_type, "size": len(data), **urls}

    def say(self, content, **fields):
        message = self.write(content, **fields)
        self.announce("MESSAGE_CREATE", message)
        return message

    def announce(self, kind, message):
        in_guild = self.channels[message["channel_id"]]["type"] != DM
        self.run(self._dispatch(kind, message | {"guild_id": GUILD} if in_guild else message))

    def thread_of(self, message, kind=PUBLIC_THREAD):
        if message["id"] not in self.channels:
            self.add_channel(message["id"], kind, parent_id=message["channel_id"])
        return message["id"]

    def posts(self, saying=""):
        return [each for each in self.messages if each["author"]["id"] == BOT and saying in each["content"]]

    def buttons(self, message):
        return [button for row in message.get("components", []) for button in row["components"]]

    def interact(self, kind, data, author=ASKER, channel=CHANNEL):
        """Returns the last response, once Murph has given it."""
        key = self.new_id()
        member = {"user": user(author), "roles": [], "flags": 0, "joined_at": None}
        common = {"application_id": BOT, "version": 1, "attachment_size_limit": 0, "guild_id": GUILD, "member": member}
        fields = {"id": key, "token": key, "type": kind, "channel_id": channel, "data": data}
        self.run(self._dispatch("INTERACTION_CREATE", common | fields))
        eventually(lambda: self.responses[key] and self.responses[key][-1].get("type") != 5)
        return self.responses[key][-1].get("data", self.responses[key][-1])

    def drop_sockets(self, *, resumable):
        """Lose the connection. A client that cannot resume starts a session in which nothing is replayed."""
        self.resumable, sockets, self.sockets = resumable, self.sockets, []
        return lambda: [self.run(socket.close(code=4000)) for socket in sockets]

    def new_id(self):
        return str(time_snowflake(datetime.now(UTC)) + next(self._count))

    async def _dispatch(self, kind, data):
        self.frames.append(frame := {"op": 0, "t": kind, "s": len(self.frames) + 1, "d": data})
        for socket in self.sockets:
            await socket.send_json(frame)

    async def _serve_gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 40_000}})
        async for raw in socket:
            frame = json.loads(raw.data)
            if frame["op"] == 1:
                await socket.send_json({"op": 11})
            elif self.close_code:
                self.logins.append(frame)
                await socket.close(code=self.close_code)
            elif frame["op"] == 6 and not self.resumable:
                await socket.send_json({"op": 9, "d": False})
            else:
                await self._log_in(socket, frame)
        self.sockets = [each for each in self.sockets if each is not socket]
        return socket

    async def _log_in(self, socket, frame):
        self.logins.append(frame)
        head = {"op": 0, "s": len(self.frames)}
        if frame["op"] == 6:
            greeting = [*self.frames[frame["d"]["seq"] :], head | {"t": "RESUMED", "d": {}}]
        else:
            session = {"session_id": "1", "resume_gateway_url": self._gateway, "application": {"id": BOT, "flags": 0}}
            ready = {"user": user(BOT), "guilds": [{"id": GUILD, "unavailable": True}], **session}
            guild = {"id": GUILD, "name": "Example", "member_count": 2}
            greeting = [head | {"t": "READY", "d": ready}, head | {"t": "GUILD_CREATE", "d": guild}]
        self.sockets.append(socket)
        for each in greeting:
            await socket.send_json(each)

    async def handle(self, request):
        if request.path.startswith("/gateway"):
            return await self._serve_gateway(request)
        if request.path.startswith("/attachments/"):
            self.calls.append("download")
            assert "Authorization" not in request.headers
            data = self.files[request.path.rpartition("/")[2]]
            return web.Response(body=data, status=200 if data else 404, content_type="application/octet-stream")
        handler, found = next(
            (handler, found)
            for handler in vars(type(self)).values()
            if getattr(handler, "route", [None])[0] == request.method
            and (found := handler.route[1].fullmatch(request.path.removeprefix("/api")))
        )
        self.calls.append(name := handler.__name__)
        fault = self.faults[name].pop(0) if self.faults[name] else None
        if fault == 429:
            return self._json({"retry_after": 0.05, "message": "Slow down", "global": False}, 429)
        try:
            if self.revoked or isinstance(fault, Refusal):
                raise fault or Refusal(401, 0, "401: Unauthorized")
            body = await request.json() if request.can_read_body else dict(request.query)
            specs.check_openapi("discord-openapi.json", request, body if request.body_exists else None, under="/api")
            answer = {} if fault == "drop" else handler(self, body, *found.groups())
        except Refusal as refusal:
            return self._json(refusal.body, refusal.status)
        if fault:
            request.transport.abort()
        return self._json(answer)

    def _json(self, body, status=200):
        headers = {"Content-Type": "application/json", "Via": "1.1 fake"}
        return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)

    @route("GET", "/users/@me")
    def me(self, body):
        return user(BOT)

    @route("GET", "/oauth2/applications/@me")
    def application(self, body):
        bot = {"bot_public": False, "bot_require_code_grant": False, "owner": user(ASKER), "verify_key": ""}
        return {"id": BOT, "name": "Murph", "description": "", "icon": None, "flags": self.flags, **bot}

    @route("GET", "/users/@me/guilds")
    def guilds(self, body):
        return [{"id": GUILD, "name": "Example", "permissions": str(self.permissions)}]

    @route("GET", "/guilds/{}/channels")
    def guild_channels(self, body, guild):
        return [each for each in self.channels.values() if each["type"] in (TEXT, FORUM_TYPE)]

    @route("GET", "/guilds/{}/members/{}")
    def member(self, body, guild, key):
        if (roles := self.members.get(key, [])) is None:
            raise Refusal(404, 10007, "Unknown Member")
        return {"user": user(key), "roles": roles}

    @route("GET", "/guilds/{}")
    def guild(self, body, guild):
        return {"id": GUILD, "name": "Example", "owner_id": "1", "roles": self.roles(body, guild)}

    @route("GET", "/channels/{}/thread-members/{}")
    def thread_member(self, body, thread, key):
        if key not in self.channels[thread].get("joined", []):
            raise Refusal(404, 10007, "Unknown Member")
        return {"id": thread, "user_id": key}

    @route("GET", "/guilds/{}/roles")
    def roles(self, body, guild):
        return [
            {"id": GUILD, "name": "@everyone", "permissions": str(VIEW_CHANNEL)},
            {"id": OWN_ROLE, "name": "Murph", "permissions": "0", "tags": {"bot_id": BOT}},
            {"id": OTHER_ROLE, "name": "Platform team", "permissions": "0"},
        ]

    @route("GET", "/guilds/{}/threads/active")
    def active_threads(self, body, guild):
        return {"threads": [each for each in self.channels.values() if "parent_id" in each and "archived" not in each]}

    @route("GET", "/channels/{}/threads/archived/public")
    def archived_threads(self, body, key):
        return {"threads": [each for each in self.channels.values() if each.get("archived") == key]}

    @route("GET", "/channels/{}")
    def channel(self, body, key):
        if key not in self.channels:
            raise Refusal(404, 10003, "Unknown Channel")
        return self.channels[key]

    @route("POST", "/users/@me/channels")
    def open_dm(self, body):
        return self.channels[self.add_channel(f"7{body['recipient_id']}", DM)]

    @route("GET", "/channels/{}/messages")
    def history(self, query, key):
        if self.channel({}, key)["type"] == FORUM_TYPE:
            raise Refusal(400, 50008, "Not a text channel")
        before = int(query.get("before", 2**64))
        found = [each for each in reversed(self.messages) if each["channel_id"] == key and int(each["id"]) < before]
        return found[: int(query["limit"])] if self.may_read_history else []

    @route("GET", "/channels/{}/messages/{}")
    def message(self, body, channel, key):
        self.channel({}, channel)
        if not self.may_read_history:
            raise Refusal(403, 50001, "Missing Access")
        for each in self.messages:
            if (each["channel_id"], each["id"]) == (channel, key):
                return each
        raise Refusal(404, 10008, "Unknown Message")

    @route("POST", "/channels/{}/messages")
    def send(self, body, key):
        self.channel({}, key)
        if key[1:] in self.closed_dms:
            raise Refusal(403, 50007, "Cannot send messages to this user")
        if not 0 < len(body["content"]) <= 2000 or len(body["nonce"]) > 25:
            raise Refusal(400, 50035, "Invalid Form Body")
        self.channels[key].pop("archived", None)
        if not (body["enforce_nonce"] and body["nonce"] in self._nonces):
            kept = {name: value for name, value in body.items() if "nonce" not in name}
            self._nonces[body["nonce"]] = self.write(author=BOT, channel=key, **kept)
        return self._nonces[body["nonce"]]

    def forget_nonces(self):
        self._nonces.clear()

    @route("PATCH", "/channels/{}/messages/{}")
    def edit(self, body, channel, key):
        if "archived" in self.channels[channel]:
            raise Refusal(400, 50083, "Thread is archived")
        self.message({}, channel, key).update(body)
        return {}

    @route("PATCH", "/channels/{}")
    def change_thread(self, body, key):
        if self.channel({}, key).get("locked"):
            raise Refusal(403, 160005, "Thread is locked")
        if body["archived"] is False:
            self.channels[key].pop("archived", None)
        return self.channels[key]

    @route("DELETE", "/channels/{}/messages/{}")
    def delete(self, body, channel, key):
        self.messages.remove(self.message({}, channel, key))
        return {}

    @route("POST", "/channels/{}/messages/{}/threads")
    def start_thread(self, body, channel, key):
        root = self.message({}, channel, key)
        if key in self.channels:
            raise Refusal(400, 160004, "A thread has already been created for this message")
        self.channels[self.thread_of(root)]["name"] = body["name"]
        return self.channels[key]

    @route("POST", "/applications/{}/commands")
    def add_command(self, body, application):
        self.commands.append(body)
        return body

    @route("POST", "/interactions/{}/{}/callback")
    def respond(self, body, key, token):
        if self.responses[key]:
            raise Refusal(400, 40060, "Interaction has already been acknowledged")
        self.responses[key].append(body)
        return {}

    @route("PATCH", "/webhooks/{}/{}/messages/@original")
    def finish_response(self, body, application, token):
        self.responses[token].append(body)
        return {}
