"""The index at 100,000 passages: python -m benchmarks.index_speed DATA/answers [PASSAGES]

Real passages are repeated to reach the size, and their vectors are random, since only the cost is measured.
Set DATABASE_URL to an empty PostgreSQL database to measure that instead of SQLite.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles

from benchmarks.corpora import corpora, indexed, random_vectors, scratch_home


def milliseconds(job: Callable[[], object]) -> float:
    """CPU time, so that a busy machine does not count. It leaves out a database server's."""
    start = time.process_time()
    job()
    return 1000 * (time.process_time() - start)


def main(data: Path, size: int) -> None:
    home = scratch_home()
    from integrations.documents import passages
    from integrations.encoders.multilingual import embed_query
    from integrations.index import sync
    from integrations.index.search import search
    from integrations.sources.base import Document

    sets = corpora(data)
    texts = [text for corpus in sets for text in corpus.files.values()]
    sized = [(text, len(passages.split(Document("", "", "", text)))) for text in texts]
    files: dict[str, str] = {}
    left = size
    for text, count in cycle(sized):
        files[f"{len(files)}.md"] = text
        if (left := left - count) <= 0:
            break
    with random_vectors():
        folder = indexed(home, "big", files)
        ask = partial(search, sources=["big"], limit=10)
        embed_query("Load the model.")
        cold = milliseconds(partial(ask, "The first question"))
        times = [milliseconds(partial(ask, each.text)) for corpus in sets for each in corpus.questions]
        unchanged = milliseconds(partial(sync.sync, "big"))
        (folder / "0.md").write_text("# Changed\n\nOne document is new.", encoding="utf-8")
        sync.sync("big")
        after_change = milliseconds(partial(ask, "Which document is new?"))
    print(f"{size - left:,} passages in {len(files):,} documents")
    print(f"search: median {median(times):.1f} ms, 95th percentile {quantiles(times, n=20)[-1]:.1f} ms")
    print(f"first search: {cold:.0f} ms; first after a change: {after_change:.0f} ms")
    print(f"sync with nothing changed: {unchanged / 1000:.1f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100_000)
