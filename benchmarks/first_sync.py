"""A source's first sync, and an edit: python -m benchmarks.first_sync DATA/answers/aws

docs/performance.md has the method. The elapsed times need a quiet machine.
"""

import argparse
import json
import sqlite3
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median
from typing import Any
from unittest.mock import patch
from uuid import uuid4

from benchmarks import set_ups
from benchmarks.corpora import corpus_in, indexed, random_vectors, scratch_home, written
from tests.support.handbook import QUESTION
from tests.support.host import Host

ASKED, EDITS, ROWS = 15, 9, 5000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int, default=250, help="How many of the corpus's are embedded.")
    parser.add_argument("--files", type=int, default=20_000, help="The size of the folder that is only begun.")
    parser.add_argument("--delay", type=float, default=0, help="The seconds that the model takes for a call.")
    options = parser.parse_args()
    files = dict(islice(corpus_in(options.corpus).files.items(), options.documents))
    beside_questions(files, options.files, options.delay)
    home = scratch_home()
    embedding_rate(home, files)
    edits(home)


def beside_questions(files: dict[str, str], many: int, delay: float) -> None:
    with set_ups.stand_ins(delay) as (host, _, _):
        host.up()
        host.cover(profile="grounded")
        sources = host.config["sources"]
        times = defaultdict(list, {"Idle": [ask(host) for _ in range(ASKED)]})
        folder = written(host.root / "new", files)
        host.configure(sources=sources | {"new": {"kind": "folder", "path": str(folder)}})
        while (before := stage(host, "new")) != "Done" and len(times["Embedding"]) < ASKED:
            taken = ask(host)
            times[before if stage(host, "new") == before else ""].append(taken)
        while stage(host, "new") != "Done":
            time.sleep(0.5)
        times["Idle"] += [ask(host) for _ in range(ASKED)]
        idle = median(times["Idle"])
        for name in filter(times.get, ("Idle", "Reading", "Embedding")):
            taken = median(times[name])
            print(f"A question, {name.lower()}: {taken * 1000:.0f} ms, {taken / idle:.2f} ({len(times[name])} asked)")

        texts = list(files.values())
        folder = written(host.root / "big", {f"{at // 100}/{at}.md": texts[at % len(texts)] for at in range(many)})
        start = time.monotonic()
        host.configure(sources=sources | {"big": {"kind": "folder", "path": str(folder)}})
        while not read(host, "SELECT 1 FROM integrations_passage WHERE source = 'big'"):
            time.sleep(0.05)
        print(f"From adding a folder of {many:,} files to its first passages: {time.monotonic() - start:.1f} s")


def ask(host: Host) -> float:
    """The seconds until its run has ended."""
    time.sleep(0.2)
    start, key = time.monotonic(), uuid4().hex
    message = {"id": key, "channel": "help", "actor": key, "text": f"{QUESTION} (ticket {key[:6]})"}
    run = host.ok("POST", "/messages", message)["run"]
    while not read(host, f"SELECT outcome FROM coverage_run WHERE id = {run}"):
        time.sleep(0.005)
    return time.monotonic() - start


def stage(host: Host, source: str) -> str:
    row = f"FROM integrations_sourcestatus WHERE name = '{source}'"
    if read(host, f"SELECT synced_at {row}"):
        return "Done"
    return json.loads(read(host, f"SELECT progress {row}") or "{}").get("stage", "")


def read(host: Host, sql: str) -> Any:
    """From the file, since polling the API would load the server."""
    with closing(sqlite3.connect(host.home / "murph.sqlite3")) as database:
        return (database.execute(sql).fetchone() or [None])[0]


def embedding_rate(home: Path, files: dict[str, str]) -> None:
    from integrations.documents.passages import as_searched
    from integrations.encoders import encoder, multilingual, processor
    from integrations.index import embedding, sync
    from integrations.models import Passage

    with patch.object(sync.embedding, "embed"):
        reading = seconds(lambda: indexed(home, "new", files))
    model, rows = encoder.load(multilingual.MODEL), Passage.objects.values_list("document__key", "heading", "text")
    texts = {as_searched(*row) for row in rows}
    inputs = sorted(([model.first_tokens(text, multilingual.PASSAGE_TOKENS)] for text in texts), key=lambda x: len(*x))

    def bare() -> None:
        with ThreadPoolExecutor(processor.cores()) as pool:
            for _ in pool.map(model.first_states, (inputs[at : at + 8] for at in range(0, len(inputs), 8))):
                pass

    theirs, ours = seconds(bare), seconds(lambda: embedding.embed("new", lambda *_: None))
    print(f"Reading: {len(rows) / reading[1]:.0f} passages a second")
    print(f"Embedding {len(rows):,} passages on {processor.cores()} cores: {len(rows) / ours[1]:.0f} a second")
    print(f"Of the bare encoder's rate: {theirs[1] / ours[1]:.2f}, and by CPU time {theirs[0] / ours[0]:.2f}")
    print(f"CPU a passage: {1000 * ours[0] / len(rows):.1f} ms")


def edits(home: Path) -> None:
    from integrations.index import embedding, sync
    from integrations.models import Passage

    rows, random, counts = [f"| Plan {at} | {at * 7} seats |" for at in range(ROWS)], Random(0), []
    with random_vectors(), patch.object(embedding, "embed_passages", wraps=embedding.embed_passages) as embed:
        folder = indexed(home, "table", {"plans.md": ""})
        for number in range(EDITS + 1):
            rows.insert(random.randrange(ROWS), f"| New plan {number} | no seats |")
            written(folder, {"plans.md": "\n".join(["| Plan | Seats |", "|---|---|", *rows])})
            embed.reset_mock()
            sync.sync("table")
            counts.append(sum(len(call.args[0]) for call in embed.call_args_list))
    print(
        f"A row added to a table of {Passage.objects.count()} passages embeds {median(counts[1:])}, "
        f"and {max(counts[1:])} at most"
    )


def seconds(job: Callable[[], object]) -> tuple[float, float]:
    """Of CPU, and those that passed."""
    cpu, wall = time.process_time(), time.monotonic()
    job()
    return time.process_time() - cpu, time.monotonic() - wall


if __name__ == "__main__":
    main()
