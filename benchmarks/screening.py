"""What screening costs with no language model: python -m benchmarks.screening DATA/safety/ROWS.jsonl.gz

Each row has `messages`, a list of texts. Patterns are random sets of the words in those texts and of made-up words.
"""

import gzip
import json
import random
import sys
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

from benchmarks.corpora import scratch_home
from benchmarks.index_speed import milliseconds

PATTERNS = 10_000
MESSAGES, PEOPLE = 400, 10


def main(rows: Path) -> None:
    scratch_home()
    from integrations.channels.base import MAX_MESSAGE_CHARACTERS, Audience
    from integrations.sources.base import Place
    from safety import versions
    from safety.encoder import harm_score
    from safety.measures import normalising
    from safety.measures.incoming import Incoming
    from safety.models import Pattern
    from safety.patterns import oracle
    from safety.screening.screen import screen

    def cost(workspace: str, user: int, text: str) -> float:
        incoming = Incoming(workspace, str(user), "benchmark", text)
        return milliseconds(partial(screen, incoming, Place("web", "", Audience.TEAM)))

    def report(label: str, times: list[float]) -> None:
        print(f"{label}: median {median(times):.1f} ms, 95th percentile {quantiles(times, n=20)[-1]:.1f} ms")

    with gzip.open(rows, "rt", encoding="utf-8") as lines:
        corpus = [text for line in lines for text in json.loads(line)["messages"]]
    texts = corpus[:MESSAGES]
    cost("warm-up", 0, "Load the model.")
    report("the classifier alone", [milliseconds(partial(harm_score, text)) for text in texts])
    report("no patterns", [cost("none", n % PEOPLE, text) for n, text in enumerate(texts)])

    chooser = random.Random(0)
    words = sorted(normalising.tokens(" ".join(corpus))) + [f"word{n}x" for n in range(PATTERNS)]
    patterns = [oracle.build(chooser.sample(words, 5)[: chooser.randint(3, 5)], "HARMFUL") for _ in range(PATTERNS)]
    for pattern in patterns:
        pattern.status = Pattern.Status.ACTIVE
    Pattern.objects.bulk_create(patterns)
    versions.touch()
    print(f"first message after a change to {PATTERNS:,} patterns: {cost('warm-up', 0, 'Reload.'):.0f} ms")
    report(f"{PATTERNS:,} patterns", [cost("many", n % PEOPLE, text) for n, text in enumerate(texts)])
    longest = "".join(islice(cycle(" ".join(corpus)), MAX_MESSAGE_CHARACTERS))
    print(f"{len(longest):,} characters: {cost('long', 0, longest):.0f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
