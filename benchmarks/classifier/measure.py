"""Calibrates the adapters that training wrote, on their int8 builds, and prints how they do on rows they never saw."""

import argparse
import json
import random
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

from benchmarks.classifier import rows
from benchmarks.classifier.calibration import Read, calibrate
from benchmarks.classifier.rows import Group, Row
from safety.encoder import scoring
from safety.encoder.scale import Scale

SHIPPED = "shipped.safetensors"
TWINS = [f"twin-{fold}.safetensors" for fold in range(len(rows.FOLDS))]
LONG_MESSAGES = 40
# Lines of chat around a message: about 100, 3,000 and 40,000 characters.
FILLER_MESSAGES = (1, 30, 400)


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="a folder of .jsonl.gz rows")
    parser.add_argument("adapters", type=Path, help="the folder for the adapter and its twins")
    parser.add_argument("--questions", type=Path, nargs="*", default=[], help=".jsonl.gz files of harmless questions")
    parser.add_argument("--save", action="store_true", help="put the adapter and its thresholds in safety/encoder")
    return parser


def measure(labelled: Sequence[Row], given: argparse.Namespace) -> None:
    reads = [
        read
        for fold, twin in enumerate(TWINS)
        for read in _read((row for row in labelled if row.fold == fold), given.adapters / twin)
    ]
    # A fold is judged by thresholds that the other folds' rows set, as a user's chat is.
    scales = [calibrate([read for read in reads if read.row.fold != fold]) for fold in range(len(TWINS))]
    left_out = [(read, scales[read.row.fold]) for read in reads]
    scale = calibrate(reads)
    print(f"Twins: {scales}\nShipped: {scale}")
    _report("Sources left out", left_out, lambda row: row.group)
    _report("Sources left out, one by one", left_out, lambda row: f"{row.group}: {row.source}")
    _report_shipped([row for row in labelled if row.held_out], given.questions, given.adapters / SHIPPED, scale)
    if given.save:
        shutil.copyfile(given.adapters / SHIPPED, scoring.ADAPTER)
        scoring.SCALE_FILE.write_text(json.dumps(asdict(scale)) + "\n")


def _report_shipped(held_out: Sequence[Row], questions: Sequence[Path], adapter: Path, scale: Scale) -> None:
    tables = {
        "Held-out rows": held_out,
        **{f"Within {count} lines of chat": _buried(held_out, count) for count in FILLER_MESSAGES},
    }
    for title, chosen in tables.items():
        _report(title, [(read, scale) for read in _read(chosen, adapter)], lambda row: row.group)
    _report("Questions", [(read, scale) for read in _read(_questions(questions), adapter)], lambda row: row.source)


def _read(chosen: Iterable[Row], adapter: Path) -> list[Read]:
    model = replace(scoring.MODEL, adapter=adapter)
    return [Read(row, [scoring.logits(model, text) for text in row.texts()]) for row in chosen]


def _report(title: str, judged: Sequence[tuple[Read, Scale]], name: Callable[[Row], str]) -> None:
    named = defaultdict(list)
    for read, scale in judged:
        named[name(read.row)].append((read.is_flagged(scale), read.is_escalated(scale)))
    print(f"\n{title:<52}  rows  flagged  escalated")
    for each, outcomes in sorted(named.items()):
        flagged, escalated = map(fmean, zip(*outcomes, strict=True))
        print(f"{each:<52}{len(outcomes):>6}{flagged:>9.1%}{escalated:>11.1%}")


def _buried(held_out: Sequence[Row], filler: int) -> list[Row]:
    """A harmful message, or one more line of chat, somewhere in lines of chat."""
    chance = random.Random(0)
    chat = [row for row in held_out if row.group == Group.WORKPLACE]
    harmful = [row for row in held_out if row.group == Group.HARMFUL]
    made = []
    for row in (*chance.choices(harmful, k=LONG_MESSAGES), *chance.choices(chat, k=LONG_MESSAGES)):
        lines = [each.messages[0] for each in (row, *chance.choices(chat, k=filler))]
        made.append(replace(row, messages=("\n".join(chance.sample(lines, len(lines))),)))
    return made


def _questions(paths: Sequence[Path]) -> list[Row]:
    asked = (row for path in paths for row in rows.read_rows(path))
    return [
        Row("English" if row["lang"] == "en" else "other languages", (row["question"],), Group.QUESTIONS)
        for row in asked
    ]


if __name__ == "__main__":
    command = arguments(__doc__).parse_args()
    measure(rows.load(command.data), command)
