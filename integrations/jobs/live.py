"""Tells open admin pages that something changed. The nudge carries no content and needs no durability:
a page fetches itself again, through the view that checks its reader's permissions.
"""

import asyncio
import logging
import threading
import time
from functools import cache
from typing import Any

from channels.layers import InMemoryChannelLayer, get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)

GROUP = "pages"
# However busy Murph is, a process sends no more than one nudge in this time.
QUIET_SECONDS = 0.25


class ThreadSafeLayer(InMemoryChannelLayer):  # type: ignore[misc]
    """The stock layer's queues belong to the server's event loop, which a put from another thread does not wake."""

    _loop: asyncio.AbstractEventLoop

    async def group_add(self, group: str, channel: str) -> None:
        self._loop = asyncio.get_running_loop()
        await super().group_add(group, channel)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        if self.groups.get(group):
            asyncio.run_coroutine_threadsafe(super().group_send(group, message), self._loop)


def announce() -> None:
    """Tell open pages to refresh, once the transaction commits."""
    layer = get_channel_layer()
    if not isinstance(layer, ThreadSafeLayer) or layer.groups.get(GROUP):
        transaction.on_commit(_changed().set)


@cache
def _changed() -> threading.Event:
    changed = threading.Event()
    threading.Thread(target=_relay, args=[changed], name="live", daemon=True).start()
    return changed


def _relay(changed: threading.Event) -> None:
    # One event loop for good, because the Redis layer keeps a connection for each.
    loop = asyncio.new_event_loop()
    while changed.wait():
        changed.clear()
        try:
            loop.run_until_complete(asyncio.wait_for(get_channel_layer().group_send(GROUP, {"type": "changed"}), 5))
        except Exception as error:
            logger.debug("Could not nudge open pages: %s", error)
        time.sleep(QUIET_SECONDS)
