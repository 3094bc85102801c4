"""One connection to an MCP server, for callers on any thread. The SDK is async, so it lives on a loop of its own."""

import asyncio
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, Future
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any, TypeVar

from integrations.errors import MurphError, ServiceError
from integrations.text.secrets import mask

if TYPE_CHECKING:
    from mcp import Client

# Starting a server may mean installing it.
CONNECT_SECONDS = 60
# An unused connection ends, and with it the server of a source that was changed or removed.
IDLE_SECONDS = 600

T = TypeVar("T")
Connect = Callable[[], AbstractAsyncContextManager["Client"]]


class McpSession:
    """A session with an MCP server. It connects on first use, and again after a failure."""

    def __init__(self, connect: Connect) -> None:
        self._connect = connect
        self._lock = threading.Lock()
        self._link: _Link | None = None

    def ask(self, request: Callable[["Client"], Coroutine[Any, Any, T]], timeout: float) -> T:
        with self._lock:
            if self._link is None or self._link.ended.is_set():
                self._link = _Link(self._connect)
            link = self._link
        try:
            return link.ask(request, timeout)
        except (Exception, CancelledError) as error:
            link.ended.set()
            raise _explain(link.fault or error) from error

    def close(self) -> None:
        if self._link:
            self._link.ended.set()


class _Link:
    def __init__(self, connect: Connect) -> None:
        self.ended = threading.Event()
        self.fault: Exception | None = None
        self._used_at = time.monotonic()
        self._open: Future[tuple[asyncio.AbstractEventLoop, Client]] = Future()
        threading.Thread(target=asyncio.run, args=[self._hold(connect)], name="mcp", daemon=True).start()

    def ask(self, request: Callable[["Client"], Coroutine[Any, Any, T]], timeout: float) -> T:
        self._used_at = time.monotonic()
        loop, client = self._open.result()
        return asyncio.run_coroutine_threadsafe(request(client), loop).result(timeout)

    async def _hold(self, connect: Connect) -> None:
        try:
            async with asyncio.timeout(CONNECT_SECONDS) as limit, connect() as client:
                limit.reschedule(None)
                self._open.set_result((asyncio.get_running_loop(), client))
                while not self.ended.is_set() and time.monotonic() - self._used_at < IDLE_SECONDS:
                    await asyncio.sleep(1)
                self.ended.set()
        except Exception as error:
            self.fault = error
            if not self._open.done():
                self._open.set_exception(error)
        finally:
            self.ended.set()


def _explain(error: BaseException) -> MurphError:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, MurphError):
        return error
    return ServiceError(f"The MCP server failed: {mask(str(error))[:200] or type(error).__name__}")
