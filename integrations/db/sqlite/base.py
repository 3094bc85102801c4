"""A connection keeps its own schema, statements and pages, so a few busy ones are smaller and faster than many."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from queue import Empty, SimpleQueue
from sqlite3 import Connection
from typing import Any

from django.db.backends.sqlite3 import base

POOL_SIZE = 8
# Those who hold the pool's connections may be slow, or may be waiting for this very thread.
PATIENCE_SECONDS = 5

# None stands for a connection that is not open yet.
Pool = SimpleQueue[Connection | None]


@cache
def _named(name: str) -> Pool:
    pool = Pool()
    for _ in range(POOL_SIZE):
        pool.put(None)
    return pool


class DatabaseWrapper(base.DatabaseWrapper):
    _pool: Pool | None = None
    _borrowed = _streamed = False

    @contextmanager
    def pooled(self, name: str) -> Iterator[None]:
        """A thread that has a connection already keeps it."""
        self._pool = None if self.connection else _named(name)
        try:
            yield
        finally:
            if self._pool:
                self.hand_back()
                self.close()
                self._pool = None

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if self._pool and not self._borrowed:
            with suppress(Empty):
                idle, self._borrowed = self._pool.get(timeout=PATIENCE_SECONDS), True
                if idle:
                    return idle
        return super().get_new_connection(conn_params)

    def chunked_cursor(self) -> Any:
        """An `iterator()` goes on reading its connection, so no other thread may have that."""
        cursor = super().chunked_cursor()
        self._streamed = self._borrowed
        return cursor

    def hand_back(self) -> None:
        if self._borrowed and not (self._streamed or self.in_atomic_block):
            idle, self.connection = self.connection, None
            self._free_place(idle)

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._free_place(None)

    def _free_place(self, idle: Connection | None) -> None:
        if self._pool and self._borrowed:
            self._borrowed = self._streamed = False
            self._pool.put(idle)
