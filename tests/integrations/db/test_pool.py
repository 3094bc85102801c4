"""The pool of SQLite connections, as the threads of a worker use it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier
from uuid import uuid4

import pytest
from django.db import connection

from integrations.db import database
from integrations.db.sqlite import base
from integrations.models import ChatName


@pytest.fixture
def in_threads():
    """Runs each job in a thread of its own, all on one new pool."""
    name = uuid4().hex

    def pooled(job):
        with closing(connection), database.pooled(name):
            return job()

    def run(*jobs):
        with ThreadPoolExecutor(len(jobs)) as threads:
            return list(threads.map(pooled, jobs))

    return run


def add():
    with database.write():
        ChatName.objects.create(workspace="slack:T1", kind="person", key=uuid4().hex)
        database.release()
        return connection.connection


def test_threads_that_wait_on_the_network_hold_no_connection(in_threads, monkeypatch):
    monkeypatch.setattr(base, "PATIENCE_SECONDS", 60)
    waiting = Barrier(30)

    def job():
        before = add()
        database.release()
        waiting.wait(60)
        return before, add()

    used = {each for pair in in_threads(*[job] * 30) for each in pair}

    assert ChatName.objects.count() == 60
    assert len(used) <= (base.POOL_SIZE if connection.vendor == "sqlite" else 16)


def test_threads_that_wait_for_each_other_with_every_connection_out_go_on(in_threads, monkeypatch):
    monkeypatch.setattr(base, "PATIENCE_SECONDS", 0.01)
    together = Barrier(base.POOL_SIZE + 2)

    in_threads(*[lambda: (add(), together.wait(60))] * together.parties)

    assert ChatName.objects.count() == together.parties


# The abandoned cursor finds its connection closed.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_reader_that_stops_halfway_leaves_nobody_an_old_view(in_threads, monkeypatch):
    monkeypatch.setattr(base, "POOL_SIZE", 1)
    for _ in range(3):
        add()
    rows = ChatName.objects.iterator(chunk_size=1)

    in_threads(lambda: next(rows))
    add()

    assert in_threads(ChatName.objects.count) == [4]
    rows.close()
