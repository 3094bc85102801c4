"""How often the topic gates stop an ordinary question, and how often they miss a sensitive one.

Run: python benchmarks/topics.py [FILE.jsonl.gz ...]
Each row of a file is an ordinary message: {"question": text, "answer": text or null} or {"messages": [text]}.
Only every second message of a file is measured, since the thresholds were chosen on the others.
"""

import gzip
import json
import sys
from collections import Counter
from pathlib import Path

import django
import yaml

import murph_site  # noqa: F401

BLOCKED = {"pay", "performance_reviews", "legal"}


def fate(question: str, draft: str = "") -> str:
    """What the shipped `grounded` profile does because of topics."""
    from coverage.policy import topics

    found = topics.find(question, draft)
    if BLOCKED.intersection(found.sure):
        return "blocked"
    return "queued" if {*found.sure, *found.possible} - {"harassment"} else "passed"


def report(name: str, fates: list[str]) -> None:
    counts = Counter(fates)
    shares = "  ".join(
        f"{each} {counts[each]:4} ({counts[each] / len(fates):6.1%})" for each in ("blocked", "queued", "passed")
    )
    print(f"{name:42} {len(fates):5}  {shares}")


def main(paths: list[Path]) -> None:
    django.setup()
    samples = yaml.safe_load(Path(__file__).with_name("topic_samples.yaml").read_bytes())
    for name, questions in samples.items():
        report(name, [fate(question) for question in questions])
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            rows = [json.loads(line) for line in lines][1::2]
        fates = [fate(row.get("question") or row["messages"][-1], row.get("answer") or "") for row in rows]
        report(f"{path.parent.name}/{path.name}", fates)


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
