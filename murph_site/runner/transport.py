from queue import Empty
from time import monotonic, sleep
from typing import Any

from kombu.transport import memory

BUSY_POLL_SECONDS = 0.005


class Channel(memory.Channel):
    consumed: set[str] = set()

    def _put(self: Any, queue: str, message: Any, **_: Any) -> None:
        # In a process with no worker, a wake-up would only pile up. The worker's own sweeper finds the row.
        if queue in self.consumed:
            self._queue_for(queue).put(message)


class Transport(memory.Transport):
    """Kombu's in-memory broker, but a consumer wakes when a task is published instead of polling for it."""

    Channel = Channel

    def drain_events(self: Any, connection: Any, timeout: float | None = None, **_: Any) -> None:
        # Each of Murph's workers consumes one queue.
        [(channel, queue)] = [(channel, queue) for channel in self.channels for queue in channel._active_queues]
        Channel.consumed.add(queue)
        deadline = monotonic() + min(timeout or 1, 0.5)
        while not channel.qos.can_consume():
            if monotonic() > deadline:
                raise TimeoutError
            sleep(BUSY_POLL_SECONDS)
        try:
            message = channel._queue_for(queue).get(timeout=max(deadline - monotonic(), 0))
        except Empty:
            raise TimeoutError from None
        self._deliver(message, queue)
