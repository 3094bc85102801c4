"""The cost of a search as the index grows: python -m benchmarks.index_speed DATA/answers DATA/workplace

Each size is built once, and measured in a new process. docs/performance.md has the method.
"""

import argparse
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import mean, median, quantiles
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import psutil
import psycopg

from benchmarks.corpora import Corpus, corpora, start_django

QUESTIONS, CHANGES = 120, 7


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--sizes", type=int, nargs="+", default=[50_000, 500_000])
    parser.add_argument("--keep", type=Path, help="A folder that keeps the vectors and the indexes for the next run.")
    parser.add_argument("--postgres", help="The URL of a server on this machine. It gets a database for each size.")
    parser.add_argument("--recall", action="store_true", help="Also compare with a search that leaves nothing out.")
    options = parser.parse_args()
    sets = [corpus for folder in options.data for corpus in corpora(folder)]
    questions = [each.text for corpus in sets for each in corpus.sampled(QUESTIONS // len(sets)).questions]
    figures = []
    with TemporaryDirectory() as scratch, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        kept = options.keep or Path(scratch)
        for size in options.sizes:
            run = partial(pool.submit, inside, kept / str(size), options.postgres)
            run(build, sets, kept, size).result()
            figures.append(run(costs, questions).result() | (run(recall, questions).result() if options.recall else {}))
    print(f"{f'{len(questions)} questions':44}", *(f"{size:>9,}" for size in options.sizes), "    ratio")
    for name, first in figures[0].items():
        print(f"{name:44}", *(f"{each[name]:9.1f}" for each in figures), f"{figures[-1][name] / first:9.2f}")


def inside(home: Path, server: str | None, job: Callable[..., Any], *arguments: Any) -> Any:
    if server:
        with psycopg.connect(server, autocommit=True) as admin, suppress(psycopg.errors.DuplicateDatabase):
            admin.execute(f"CREATE DATABASE murph_{home.name}")
        os.environ["DATABASE_URL"] = f"{server.rpartition('/')[0]}/murph_{home.name}"
    start_django(home)
    return job(*arguments)


def build(sets: list[Corpus], kept: Path, size: int) -> None:
    from benchmarks import large_index
    from integrations.index import term_counts

    if not term_counts.size():
        large_index.build(*large_index.real_passages(sets, kept), size)


def costs(questions: list[str]) -> dict[str, float]:
    from benchmarks.large_index import SOURCE
    from integrations.index import embedding, storage, vectors
    from integrations.index.search import Matcher, search
    from integrations.sources.base import Document

    def change(document: Document | None) -> None:
        storage.replace(SOURCE, "new.md", document)
        embedding.embed(SOURCE, lambda *_: None)

    import_module("murph_site.runner.parts")
    Matcher("The models are loaded before a worker takes its first question.").vector.sum()
    timed, ask = stopwatch(), partial(search, sources=[SOURCE], limit=10)
    starting = timed(vectors.warm_up)
    first, *times = [timed(partial(ask, each)) for each in questions]
    changes, after = [], []
    for number in range(CHANGES):
        changes.append(timed(partial(change, Document("new.md", "1", "", f"Room {number} is closed.")))[0])
        after.append(timed(partial(ask, f"{questions[number * len(questions) // CHANGES]} Thanks."))[0])
    change(None)
    cpu, wall = zip(*times, strict=True)
    return {
        "A search, median, CPU ms": median(cpu),
        "A search, 95th percentile, CPU ms": quantiles(cpu, n=20)[-1],
        "A search, median, elapsed ms": median(wall),
        "Loading as a worker starts, CPU ms": starting[0],
        "The first search, CPU ms": first[0],
        "The first search after a change, CPU ms": median(after),
        "Storing that change, CPU ms": median(changes),
        "Memory, MB": psutil.Process().memory_info().rss / 2**20,
    }


def milliseconds(job: Callable[[], object]) -> float:
    """Of CPU."""
    return stopwatch()(job)[0]


def stopwatch() -> Callable[[Callable[[], object]], tuple[float, float]]:
    """Gives the milliseconds of CPU, with the database server's, and those that passed."""
    from django.db import connection

    connection.ensure_connection()
    servers = [connection.connection.info.backend_pid] if connection.vendor == "postgresql" else []

    def now() -> tuple[float, float]:
        served = sum(int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) for pid in servers)
        return (time.process_time_ns() + served) / 1e6, time.perf_counter_ns() / 1e6

    def timed(job: Callable[[], object]) -> tuple[float, float]:
        cpu, wall = now()
        job()
        cpu_after, wall_after = now()
        return cpu_after - cpu, wall_after - wall

    return timed


def recall(questions: list[str]) -> dict[str, float]:
    """The share of an exhaustive search's best that is found, in percent."""
    from benchmarks.large_index import SOURCE
    from integrations.index import fulltext, vectors
    from integrations.index.search import Matcher, search

    def found(question: str) -> dict[str, list[Any]]:
        matcher = Matcher(question)
        return {
            "By meaning": vectors.nearest(lambda: matcher.vector, matcher.stamps, 24),
            "By words": fulltext.matching(matcher.terms, [SOURCE], 24),
            "By both": search(question, [SOURCE], 10),
        }

    ours = [*map(found, questions)]
    with patch.multiple(vectors, SMALL=sys.maxsize, _loaded={}), patch.object(fulltext, "MATCHES", sys.maxsize):
        pairs = list(zip(ours, map(found, questions), strict=True))
    return {
        f"{way}: the best {count} found, %": 100 * mean(each in a[way] for a, b in pairs for each in b[way][:count])
        for way in ours[0]
        for count in (1, 10)
    }


if __name__ == "__main__":
    main()
