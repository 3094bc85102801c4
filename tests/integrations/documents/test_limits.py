import os
import signal
import zlib

import pytest

from integrations.documents import workers
from integrations.documents.converting import convert
from integrations.errors import MurphError


def swelling_pdf(megabytes):
    packer = zlib.compressobj(1)
    stream = zlib.compress(b"".join(packer.compress(b" " * 10**6) for _ in range(megabytes)) + packer.flush())
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Filter[/FlateDecode/FlateDecode]/Length %d>>stream\n%s\nendstream endobj\ntrailer<</Root 1 0 R>>"
    ) % (len(stream), stream)


def worker_ids():
    return [worker.process.pid for worker in workers._idle]


def test_one_process_reads_file_after_file(read):
    read("a.md", "One.")
    before = worker_ids()

    with pytest.raises(MurphError, match=r"b\.docx is damaged"):
        read("b.docx", "Two.")

    assert read("c.md", "Three.") == "Three."
    assert worker_ids() == before != []


def test_an_unchanged_file_is_not_parsed_again(read, monkeypatch):
    read("a.md", "The same words.")
    monkeypatch.delattr(workers, "parse")

    assert read("a.md", "The same words.") == "The same words."


@pytest.mark.slow
def test_a_file_past_the_time_limit_is_refused_and_the_next_is_read(read, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(MurphError, match=r"slow\.md takes over 0\.05 s"):
        patch.setattr(workers, "CPU_SECONDS", 0.05)
        read("slow.md", "A *line*.\n\n" * 500_000)

    assert read("next.md", "After a slow one.") == "After a slow one."


@pytest.mark.slow
def test_a_file_past_the_memory_limit_is_refused_and_the_next_is_read(read, monkeypatch):
    workers._end_all()
    with monkeypatch.context() as patch, pytest.raises(MurphError, match=r"swells\.pdf .*over 150 MB of memory"):
        patch.setattr(workers, "MEMORY_MB", 150)
        read("swells.pdf", swelling_pdf(160))
    workers._end_all()

    assert read("next.md", "After a large one.") == "After a large one."


@pytest.mark.slow
def test_a_process_that_was_killed_is_replaced(read):
    read("a.md", "Before the kill.")
    for worker in workers._idle:
        os.kill(worker.process.pid, signal.SIGKILL)
        worker.process.wait()

    assert read("a.md", "After the kill.") == "After the kill."


def test_a_large_file_is_refused_unread():
    with pytest.raises(MurphError, match=r"a\.md is over 10 MB"):
        convert(b" " * 10_000_001, "a.md")
