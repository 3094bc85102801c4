"""Discord's REST API for ordinary threads. discord.py runs on an event loop of its own, where nothing else does."""

import asyncio
import threading
import weakref
from collections.abc import Coroutine
from concurrent.futures import Future
from functools import cache, cached_property
from typing import Any, TypeVar

import aiohttp
import discord
from discord.http import HTTPClient, Route

from integrations.channels.base import UncertainPost
from integrations.db import database
from integrations.errors import ServiceError

Json = dict[str, Any]
T = TypeVar("T")

TIMEOUT = 15
NO_CHANNEL, NO_MESSAGE, WRONG_CHANNEL_TYPE, DMS_CLOSED, THREAD_EXISTS = 10003, 10008, 50024, 50007, 160004
THREAD_ARCHIVED = 50083
# Not in the server or the thread, and no such user.
NO_MEMBER = (10007, 10013)
DEAD_TOKEN = "DISCORD_BOT_TOKEN does not work. Reset it on the application's Bot page, and give Murph the new one."
ADVICE = {
    50001: "Give Murph View Channel and Read Message History there.",
    50013: "Give Murph Send Messages, Create Public Threads and Send Messages in Threads there.",
    THREAD_ARCHIVED: "The thread is closed, and Murph may not open it again.",
    160005: "The thread is locked.",
}


class DiscordRefusal(ServiceError):
    def __init__(self, error: discord.HTTPException) -> None:
        self.code = error.code
        message = f"Discord refused: {error.text} ({error.code}). {ADVICE.get(error.code, '')}".strip()
        super().__init__(DEAD_TOKEN if error.status == 401 else message, retry=False)


def submit(work: Coroutine[Any, Any, T]) -> Future[T]:
    return asyncio.run_coroutine_threadsafe(work, _loop())


class Rest:
    """Discord's REST API. It needs no gateway connection, so any worker can post."""

    def __init__(self, url: str, token: str) -> None:
        self.url, self.token = url, token
        self._login = threading.Lock()

    @property
    def me(self) -> str:
        """The bot's user id."""
        return self._session[1]

    def read(self, path: str, params: Json | None = None, **ids: str) -> Any:
        return self._request("GET", path, ids, ServiceError, params=params)

    def write(self, method: str, path: str, body: Json | None = None, **ids: str) -> Any:
        return self._request(method, path, ids, UncertainPost, **({} if body is None else {"json": body}))

    def aim(self) -> None:
        """Point discord.py at the configured address, which it keeps in a global."""
        Route.BASE = self.url

    def _request(self, method: str, path: str, ids: Json, unanswered: type[ServiceError], **request: Any) -> Any:
        with self._login:
            http, _ = self._session
        self.aim()
        return _wait(http.request(Route(method, path, **ids), **request), unanswered)

    @cached_property
    def _session(self) -> tuple[HTTPClient, str]:
        self.aim()
        http = HTTPClient(_loop(), max_ratelimit_timeout=30)
        try:
            me = _wait(http.static_login(self.token), ServiceError)
        except ServiceError:
            submit(http.close())
            raise
        weakref.finalize(self, _close, http)
        return http, str(me["id"])


def _wait(request: Coroutine[Any, Any, T], unanswered: type[ServiceError]) -> T:
    database.release()
    try:
        return submit(asyncio.wait_for(request, TIMEOUT)).result()
    except discord.LoginFailure as error:
        raise ServiceError(DEAD_TOKEN, retry=False) from error
    except discord.RateLimited as error:
        raise ServiceError("Discord is rate-limiting Murph.", wait=error.retry_after) from error
    except discord.HTTPException as error:
        if error.status == 429:
            raise ServiceError("Discord is rate-limiting Murph.", wait=60) from error
        raise unanswered("Discord failed.") if error.status >= 500 else DiscordRefusal(error) from error
    except (OSError, aiohttp.ClientError) as error:
        raise unanswered(f"Discord did not answer ({type(error).__name__}).") from error


def _close(http: HTTPClient) -> None:
    closing = submit(http.close())
    if threading.current_thread() is threading.main_thread():
        closing.result(TIMEOUT)


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="discord-loop", daemon=True).start()
    return loop
