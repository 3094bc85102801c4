import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext

from django.db import connection, connections, transaction

from integrations.db.sqlite.base import DatabaseWrapper as SQLite

# SQLite has one writer. Threads that queue here wake at once; in its busy handler they would sleep and poll.
_writer = threading.Lock()


@contextmanager
def write(*, durable: bool = False) -> Iterator[None]:
    """A transaction. A `durable` one is on disk, even through a power cut, when the block ends."""
    if connection.in_atomic_block:
        with transaction.atomic():
            yield
    elif connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
        with ExitStack() as turn:
            turn.enter_context(_writer)
            with transaction.atomic():
                # First, so that the next writer does not wait for the other hooks.
                transaction.on_commit(turn.close)
                yield
    else:
        with transaction.atomic():
            yield


def release() -> None:
    """Hand a pooled connection back before waiting on the network."""
    if isinstance(own := connections["default"], SQLite):
        own.hand_back()
    elif not own.in_atomic_block:
        own.close()


def pooled(name: str) -> AbstractContextManager[None]:
    """For work that many threads do at once. Inside the block, SQLite has a pool as PostgreSQL always has."""
    return own.pooled(name) if isinstance(own := connections["default"], SQLite) else nullcontext()
