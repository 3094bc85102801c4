"""Reads a request's body on the event loop, so that a client that stalls holds none of Django's threads."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from itertools import accumulate
from typing import Any

from django.conf import settings

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]

SECONDS = 30
MAX_DEPTH = 100

_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


class _Refusal(Exception):
    def __init__(self, status: int, detail: str) -> None:
        self.status, self.detail = status, detail


def buffered(application: Application) -> Application:
    async def serve(scope: Message, receive: Receive, send: Send) -> None:
        try:
            if (body := await _read(receive)) is None:
                return
            if body.lstrip().startswith((b"[", b"{")) and _is_too_deep(body):
                raise _Refusal(400, f"The request's JSON is nested more than {MAX_DEPTH} levels deep.")
        except _Refusal as refusal:
            await _refuse(send, refusal)
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await application(scope, replay, send)

    return serve


async def _read(receive: Receive) -> bytes | None:
    """The request's whole body, or None if the client has gone."""
    body = bytearray()
    try:
        async with asyncio.timeout(SECONDS):
            while (message := await receive())["type"] == "http.request":
                body += message.get("body", b"")
                if len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
                    raise _Refusal(413, "The request's body is too large.")
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        raise _Refusal(408, f"The request's body did not arrive within {SECONDS:g} s.") from None
    return None


def _is_too_deep(body: bytes) -> bool:
    if body.count(b"[") + body.count(b"{") <= MAX_DEPTH:
        return False
    brackets = _STRING.sub(b"", body).translate(None, _NOT_BRACKETS)
    return any(depth > MAX_DEPTH for depth in accumulate(1 if each in b"[{" else -1 for each in brackets))


async def _refuse(send: Send, refusal: _Refusal) -> None:
    body = json.dumps({"detail": refusal.detail}).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    if refusal.status == 408:
        headers.append((b"connection", b"close"))
    await send({"type": "http.response.start", "status": refusal.status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
