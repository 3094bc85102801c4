"""The one WebSocket, which keeps admin pages current."""

import asyncio
from typing import Any
from urllib.parse import urlsplit

from channels.auth import AuthMiddlewareStack
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib.auth.models import User
from django.http.request import split_domain_port, validate_host

from integrations.jobs import live

PATH = "/admin/live/"
# The page reconnects, and is checked again: a socket cannot long outlive its login or its permission.
LIFETIME_SECONDS = 300


class LivePage(AsyncWebsocketConsumer):  # type: ignore[misc]
    _expiry: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in self.scope["headers"]}
        is_ours = self.scope["path"] == PATH and _is_own_page(headers)
        if not (is_ours and await database_sync_to_async(_may_watch)(self.scope["user"])):
            await self.close()
            return
        await self.channel_layer.group_add(live.GROUP, self.channel_name)
        await self.accept()
        self._expiry = asyncio.create_task(self._expire())

    async def disconnect(self, code: int) -> None:
        if self._expiry:
            self._expiry.cancel()
            await self.channel_layer.group_discard(live.GROUP, self.channel_name)

    async def changed(self, event: dict[str, Any]) -> None:
        await self.send("changed")

    async def _expire(self) -> None:
        await asyncio.sleep(LIFETIME_SECONDS)
        await self.close()


def _is_own_page(headers: dict[str, str]) -> bool:
    """Whether an admin page opened it. Channels' own check lets in any port of a host, and anyone under `*`."""
    origin, host = headers.get("origin", ""), headers.get("host", "")
    if origin in settings.CSRF_TRUSTED_ORIGINS:
        return True
    try:
        return urlsplit(origin).netloc == host and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    except ValueError:
        return False


def _may_watch(user: User) -> bool:
    return user.is_staff and any(user.has_module_perms(app) for app in settings.MURPH_APPS)


application = AuthMiddlewareStack(LivePage.as_asgi())
