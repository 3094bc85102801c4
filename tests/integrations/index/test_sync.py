import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from types import SimpleNamespace

import numpy as np
import pytest
from django.apps import apps
from django.core.signals import request_finished, request_started
from django.db import connection
from django.utils import timezone

from coverage.models import Run
from integrations import deadlines
from integrations.encoders import multilingual
from integrations.errors import NotFound
from integrations.host import home
from integrations.index import embedding, pacing, sketches, storage, sync
from integrations.index.progress import EMBEDDING, LISTING, READING
from integrations.index.search import search
from integrations.jobs import jobs
from integrations.models import IndexedDocument, Passage, Sketch, SourceStatus, TermCount
from tests.support.handbook import HANDBOOK, QUESTION

ROWS = [f"| Plan {number} | {number * 7} seats |" for number in range(2500)]
LONG = {
    "table": ["| Plan | Seats |\n|---|---|", *ROWS],
    "log": [f"line {number} of a long log file" for number in range(3000)],
    "paragraphs": [f"Service {number} keeps its records for {number % 50} days.\n" for number in range(2000)],
}


@pytest.fixture
def embedded(murph, monkeypatch):
    """The texts that syncs go on to embed. Their vectors mean nothing."""
    texts = []

    def embed(some):
        texts.extend(some)
        return np.ones((len(some), multilingual.DIMENSIONS), np.float32)

    monkeypatch.setattr(embedding, "embed_passages", embed)
    return texts


def counted():
    return {(row.source, row.term): row.passages for row in TermCount.objects.all()}


def assert_in_step():
    rows = Passage.objects.values_list("source", "terms")
    assert counted() == Counter((source, term[:100]) for source, held in rows for term in {"", *held.split()})
    sketched = [pk for row in Sketch.objects.all() for pk in sketches.Block.of(row).ids]
    assert sorted(sketched) == sorted(Passage.objects.exclude(vector=None).values_list("pk", flat=True))


@pytest.mark.parametrize("kind", LONG)
def test_a_line_added_to_a_long_document_embeds_only_the_passages_near_it(murph, embedded, kind):
    lines = LONG[kind]
    murph.write("long.md", "\n".join(lines))
    murph.sync()
    whole, before = len(embedded), set(Passage.objects.values_list("pk", flat=True))
    embedded.clear()

    murph.write("long.md", "\n".join([*lines[:1200], lines[700].replace("9", "8").replace("0", "1"), *lines[1200:]]))
    murph.sync()

    assert 0 < len(embedded) < whole / 4
    assert Passage.objects.exclude(pk__in=before).count() < whole / 4


def test_counts_and_sketches_follow_every_change(murph, embedded, monkeypatch):
    storage.keep_only([])
    monkeypatch.setattr(sketches, "SPAN", 2)
    twice = "# Keys\n\nThe key is in the Schlüsselkasten.\n\n# Other\n\n" + "x" * 1200 + "\n\n"
    for text in (twice * 2, twice, twice.replace("# Keys", "# Keys {#moved}"), "Nothing of that."):
        murph.write("keys.md", text)
        murph.sync()
        assert_in_step()

    (murph.folder / "keys.md").unlink()
    murph.sync()
    assert_in_step()

    murph.configure(sources={})
    sync.follow_config()
    assert not (TermCount.objects.exists() or Sketch.objects.exists())


def test_an_upgrade_counts_the_terms_of_the_passages_that_it_finds(murph):
    expected = counted()
    TermCount.objects.all().delete()

    import_module("integrations.migrations.0009_large_index").count_terms(apps, SimpleNamespace(connection=connection))

    assert counted() == expected != {}


def test_a_first_sync_answers_by_words_while_it_lists_and_with_no_embedder(murph, embedded, monkeypatch):
    murph.configure(sources={"fresh": {"kind": "folder", "path": str(murph.folder)}})
    monkeypatch.setattr(sync, "TURN_SECONDS", 0)
    monkeypatch.setattr(multilingual, "load", lambda _: pytest.fail("The embedder was loaded."))
    multilingual.embed_query.cache_clear()
    seen = {}

    def ask(stage, done, total):
        if stage != EMBEDDING:
            seen[stage, done] = [hit.document for hit in search(QUESTION, ["fresh"], 1)]

    status = sync.sync("fresh", ask)

    assert seen[LISTING, 2] == ["ci/logs.md"]
    assert (status.error, status.documents, IndexedDocument.objects.count()) == ("", 4, 4)


def reconfiguring(murph, at, sources):
    """A sync's progress, during which the sources change once and another worker follows that."""
    waiting = [sources]

    def progress(*step):
        if step[:2] == at and waiting:
            murph.configure(sources=waiting.pop())
            sync.follow_config()

    return progress


@pytest.mark.parametrize("at", [(LISTING, 1), (READING, 1), (EMBEDDING, 0)])
def test_a_source_that_is_removed_during_its_sync_leaves_nothing_behind(murph, embedded, at):
    murph.configure(sources={"wrong": {"kind": "folder", "path": str(murph.folder)}})

    with pytest.raises(NotFound):
        sync.sync("wrong", reconfiguring(murph, at, {}))

    assert not any(kind.objects.exists() for kind in (IndexedDocument, Passage, TermCount, Sketch))
    assert embedded == []


def test_a_source_that_is_narrowed_during_its_sync_is_read_with_its_new_options(murph, embedded):
    murph.configure(sources={"wide": {"kind": "folder", "path": str(murph.folder)}})
    narrow = {"wide": {"kind": "folder", "path": str(murph.folder / "ci")}}

    status = sync.sync("wide", reconfiguring(murph, (READING, 1), narrow))

    assert (status.error, {each.key for each in IndexedDocument.objects.all()}) == ("", {"logs.md", "runners.md"})
    assert_in_step()


@pytest.mark.parametrize(("others", "at_once"), [([SourceStatus()], 3), ([Run()], 2), ([Run()] * 5, 1)])
def test_two_syncs_together_leave_a_core_to_each_question(monkeypatch, others, at_once):
    monkeypatch.setattr(pacing, "cores", lambda: 3)
    monkeypatch.setattr(pacing, "_serving", set())
    monkeypatch.setattr(jobs, "under_way", lambda: others)
    together, threads = threading.Barrier(at_once, timeout=60), []

    def work(task):
        threads.append(task)
        together.wait()
        running = len(threads)
        together.wait()
        threads.remove(task)
        return running

    with ThreadPoolExecutor() as pool:
        syncs = pool.map(lambda tasks: list(pacing.on_spare_cores(work, tasks)), [range(3), range(3, 6)])

    assert list(syncs) == [[at_once] * 3] * 2


@pytest.fixture
def clock(monkeypatch):
    clock = Counter()
    fake = SimpleNamespace(
        thread_time=lambda: clock["work"], monotonic=clock.total, sleep=lambda seconds: clock.update(rest=seconds)
    )
    monkeypatch.setattr(pacing, "time", fake)
    monkeypatch.setattr(pacing, "_serving", set())
    return clock


def rests(clock):
    clock.clear()
    for _ in pacing.unhurried(range(2)):
        clock["work"] += 1
    return round(clock["rest"])


@pytest.mark.parametrize(("others", "rest"), [([SourceStatus()], 0), ([Run()], 8)])
def test_reading_rests_only_while_there_are_other_jobs(clock, monkeypatch, others, rest):
    monkeypatch.setattr(jobs, "under_way", lambda: others)

    assert rests(clock) == rest


def test_reading_rests_while_a_request_is_served(clock):
    with ThreadPoolExecutor(1) as server:
        server.submit(request_started.send, None).result()
        during = rests(clock)
        server.submit(request_finished.send, None).result()

    assert (during, rests(clock)) == (8, 0)


@pytest.mark.parametrize("stage", [LISTING, READING, EMBEDDING])
def test_a_sync_leaves_off_when_murph_stops_and_the_next_one_finishes(murph, embedded, monkeypatch, stage):
    monkeypatch.setattr(deadlines, "STOPPING", stopping := threading.Event())
    murph.configure(sources={"share": {"kind": "folder", "path": str(murph.folder)}})

    left = sync.sync("share", lambda now, *_: now == stage and stopping.set())

    assert (left.synced_at, left.error, embedded) == (None, "", [])
    stopping.clear()
    assert murph.sync("share").documents == len(HANDBOOK)
    assert not Passage.objects.filter(vector=None).exists()
    assert_in_step()


def test_a_stop_does_not_wait_for_another_process_to_end_its_sync(murph, monkeypatch):
    monkeypatch.setattr(deadlines, "STOPPING", stopping := threading.Event())
    status = SourceStatus.objects.get(name="handbook")
    SourceStatus.objects.update(due_at=timezone.now())
    stopping.set()

    with ThreadPoolExecutor(1) as other:
        lock = home.lock("sync-handbook")
        other.submit(lock.acquire).result()
        sync.sync_when_due(status.pk)
        other.submit(lock.release).result()

    assert list(jobs.claimable(SourceStatus, timezone.now())) == [status]
