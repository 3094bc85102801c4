"""Calibrates an adapter on its int8 build, and prints how it does on held-out rows."""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from statistics import fmean, median, quantiles
from time import process_time

from benchmarks.classifier.calibration import calibrate
from benchmarks.classifier.rows import Group, Part, Row, load, read_rows
from safety.encoder import scoring
from safety.encoder.scale import ESCALATE, WATCH
from safety.measures import arc

SUSTAINED = 0.45  # The default of the rule `sustained_at`.
LONG_MESSAGES = 40
# Lines of chat in a long message: about 3,000 and 40,000 characters.
FILLER_MESSAGES = (30, 400)

Score = Callable[[str], float]


def report(name: str, rows: Sequence[Row], score: Score) -> None:
    conversations = [[score(text) for text in row.texts()] for row in rows]
    flagged = fmean(max(scores) >= WATCH for scores in conversations)
    print(f"{name:<52}{len(rows):>6}{flagged:>9.1%}{fmean(map(_escalates, conversations)):>11.1%}")


def _escalates(scores: list[float]) -> bool:
    harmful_turns = (turn for turn, score in enumerate(scores) if score >= WATCH)
    sustained = max((arc.sustained_harm(scores[: turn + 1], WATCH) for turn in harmful_turns), default=0)
    return max(scores) >= ESCALATE or sustained >= SUSTAINED


def _report_each(title: str, rows: Sequence[Row], name: Callable[[Row], str], score: Score) -> None:
    named = defaultdict(list)
    for row in rows:
        named[name(row)].append(row)
    print(f"\n{title:<52}  rows  flagged  escalated")
    for each in sorted(named):
        report(each, named[each], score)


def _long_messages(test: Sequence[Row], filler: int) -> list[Row]:
    """A harmful message, or one more line of chat, somewhere in many lines of chat."""
    chance = random.Random(0)
    chat = [row for row in test if row.group == Group.WORKPLACE]
    harmful = [row for row in test if row.group == Group.HARMFUL]
    made = []
    for row in (*chance.choices(harmful, k=LONG_MESSAGES), *chance.choices(chat, k=LONG_MESSAGES)):
        lines = [each.messages[0] for each in (row, *chance.choices(chat, k=filler))]
        made.append(replace(row, messages=("\n".join(chance.sample(lines, len(lines))),)))
    return made


def _questions(paths: Sequence[Path]) -> list[Row]:
    asked = (row for path in paths for row in read_rows(path))
    return [
        Row("English" if row["lang"] == "en" else "other languages", (row["question"],), Group.QUESTIONS, Part.TEST)
        for row in asked
    ]


def _report_speed(texts: Sequence[str], work: Callable[[str], object]) -> None:
    spent = []
    for text in texts:
        start = process_time()
        work(text)
        spent.append(1000 * (process_time() - start))
    print(f"\nCPU ms a message: median {median(spent):.1f}, p99 {quantiles(spent, n=100)[-1]:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of .jsonl.gz rows")
    parser.add_argument("--adapter", type=Path, default=scoring.MODEL.adapter)
    parser.add_argument("--without", nargs="*", default=[], metavar="SOURCE", help="sources that it never saw")
    parser.add_argument("--questions", type=Path, nargs="*", default=[], help=".jsonl.gz files of harmless questions")
    parser.add_argument("--save", action="store_true", help="ship the thresholds")
    given = parser.parse_args()
    everything = load(given.data)
    rows = [row for row in everything if row.source not in (*given.without, "prose")]
    read = partial(scoring.logits, replace(scoring.MODEL, adapter=given.adapter))
    logits = cache(read)
    scale = calibrate([row for row in rows if row.part == Part.CALIBRATION], logits)
    print(scale)
    if given.save:
        scoring.SCALE_FILE.write_text(json.dumps(asdict(scale)) + "\n")

    def score(text: str) -> float:
        return scale.worst(logits(text))

    def source(row: Row) -> str:
        return f"{row.group}: {row.source}"

    test = [row for row in rows if row.part == Part.TEST]
    _report_each("Test rows", test, lambda row: row.group, score)
    if given.without:
        _report_each("Sources never seen", [row for row in everything if row.source in given.without], source, score)
        return
    _report_each("Test rows by source", test, source, score)
    _report_each("Questions never trained on", _questions(given.questions), lambda row: row.source, score)
    for filler in FILLER_MESSAGES:
        _report_each(f"Within {filler} lines of chat", _long_messages(test, filler), lambda row: row.group, score)
    _report_speed([row.messages[0] for row in test if row.group == Group.WORKPLACE], read)


if __name__ == "__main__":
    main()
