"""The gateway connection. discord.py keeps and resumes it; each frame is handled here, off its event loop."""

import json
import logging
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event

import discord
from discord.gateway import DiscordWebSocket
from yarl import URL

from integrations.channels.base import HEARTBEAT_SECONDS, Heartbeat, Receiver
from integrations.channels.discord import interactions
from integrations.channels.discord.api import DEAD_TOKEN, TIMEOUT, Json, Rest, submit
from integrations.channels.discord.events import Translator
from integrations.db import database
from integrations.errors import MurphError, ServiceError

logger = logging.getLogger(__name__)

INTENTS = discord.Intents(guilds=True, guild_messages=True, dm_messages=True, message_content=True)
NEEDS_INTENT = "Turn on Message Content Intent on the application's Bot page in Discord's developer portal."
DISCONNECTED = "DISCONNECTED"

# Murph has no use for voice.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class _Client(discord.Client):
    """Passes on raw frames, which have the shape of REST's answers."""

    def __init__(self) -> None:
        super().__init__(intents=INTENTS, enable_debug_events=True, max_messages=None)
        self.frames: SimpleQueue[Json] = SimpleQueue()

    async def on_socket_raw_receive(self, frame: str) -> None:
        self.frames.put(json.loads(frame))

    async def on_disconnect(self) -> None:
        self.frames.put({"t": DISCONNECTED, "d": {}})

    async def hold(self, token: str) -> None:
        async with self:
            await self.start(token)


class GatewayClient:
    def __init__(self, url: str, rest: Rest, translator: Translator, receive: Receiver) -> None:
        self._url, self._rest, self._translator, self._receive = url, rest, translator, receive
        self._guilds: dict[str, str] = {}
        # Unset while the gateway is down.
        self._next_beat: float | None = None
        # Discord allows three seconds for an answer, so these never wait behind messages.
        self._answering = ThreadPoolExecutor(4)

    def hold(self, stop: Event) -> None:
        self._rest.aim()
        DiscordWebSocket.DEFAULT_GATEWAY = URL(self._url)
        client = _Client()
        running = submit(client.hold(self._rest.token))
        try:
            while not stop.is_set():
                with suppress(Empty):
                    self._take(client.frames.get(timeout=0.25))
                if running.done() and client.frames.empty():
                    raise _explain(running)
                if self._next_beat is not None and time.monotonic() > self._next_beat:
                    self._beat()
                database.release()
        finally:
            submit(client.close()).result(TIMEOUT)
            running.cancel()
            self._answering.shutdown()

    def _take(self, frame: Json) -> None:
        kind, data = frame.get("t") or "", frame.get("d") or {}
        if kind == DISCONNECTED:
            self._next_beat = None
        elif kind == "READY":  # Nothing from before a new session is replayed.
            self._guilds = {guild["id"]: "" for guild in data["guilds"]}
            self._beat(fresh=True)
            self._answering.submit(interactions.register_command, self._rest, data["application"]["id"])
        elif kind in ("GUILD_CREATE", "GUILD_UPDATE"):
            self._guilds[data["id"]] = data.get("name", "")
            self._beat()
        elif kind == "GUILD_DELETE" and not data.get("unavailable"):
            self._guilds.pop(data["id"], None)
        elif kind == "RESUMED":
            self._beat()
        elif kind == "INTERACTION_CREATE":
            self._answering.submit(interactions.answer, self._rest, self._translator, self._receive, data)
        else:
            self._pass_on(kind, data)

    def _pass_on(self, kind: str, data: Json) -> None:
        try:
            for event in self._translator.events(kind, data):
                self._receive(event)
        except Exception as error:
            # Discord does not send an event again. Catching up will find it.
            logger.warning("Could not take Discord's %s: %s", kind, error, exc_info=not isinstance(error, MurphError))

    def _beat(self, *, fresh: bool = False) -> None:
        self._next_beat = time.monotonic() + HEARTBEAT_SECONDS
        self._receive(Heartbeat("discord", {f"discord:{key}": name for key, name in self._guilds.items()}, fresh))


def _explain(ended: Future[None]) -> ServiceError:
    match error := ended.exception():
        case discord.PrivilegedIntentsRequired():
            return ServiceError(NEEDS_INTENT, retry=False)
        case discord.LoginFailure() | discord.ConnectionClosed(code=4004):
            return ServiceError(DEAD_TOKEN, retry=False)
        case discord.ConnectionClosed():
            return ServiceError(f"Discord closed the connection with code {error.code}.", retry=False)
    return ServiceError(f"Could not hold Discord's gateway. {error or ''}".strip())
