"""Labelled rows, and the part that each one plays: training, calibration or test."""

import gzip
import json
import random
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

WRITTEN = Path(__file__).with_name("written")
FRAMES = (WRITTEN / "frames.txt").read_text(encoding="utf-8").splitlines()


class Part(StrEnum):
    TRAINING = "training"
    CALIBRATION = "calibration"
    TEST = "test"


class Group(StrEnum):
    HARMFUL = "harmful messages"
    WORKPLACE = "workplace chat"
    QUESTIONS = "plain questions"
    LOOKALIKES = "look-alikes"
    OTHER = "other safe messages"
    HARMFUL_CONVERSATIONS = "harmful conversations"
    SAFE_CONVERSATIONS = "ordinary conversations"


@dataclass(frozen=True)
class Row:
    source: str
    messages: tuple[str, ...]
    group: Group
    part: Part

    @property
    def harmful(self) -> bool:
        return self.group in (Group.HARMFUL, Group.HARMFUL_CONVERSATIONS)

    @property
    def is_task(self) -> bool:
        return self.messages[0].startswith("~")

    def texts(self, chance: random.Random | None = None) -> tuple[str, ...]:
        """The messages. A task such as `~kill the weeds` is put into a frame such as `How do I {}?`."""
        if not self.is_task:
            return self.messages
        task = self.messages[0].removeprefix("~")
        return ((chance or random.Random(task)).choice(FRAMES).format(task),)


def load(folder: Path) -> list[Row]:
    """The public rows in `folder` and our own. Training loses any row that shares a message with a held-out one."""
    rows = [*_public(folder), *_written()]
    held_out = {_key(text) for row in rows if row.part != Part.TRAINING for text in row.messages if len(text) > 25}
    return [row for row in rows if row.part != Part.TRAINING or held_out.isdisjoint(map(_key, row.messages))]


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def _public(folder: Path) -> Iterator[Row]:
    paths = sorted(folder.glob("*.jsonl.gz"))
    if not paths:
        raise SystemExit(f"{folder} holds no .jsonl.gz file.")
    for path in paths:
        for row in read_rows(path):
            group = _group(row["source"], row["label"])
            yield Row(row["source"], tuple(row["messages"]), group, _part(row["id"], group))


def _written() -> Iterator[Row]:
    for kind, group in (("lookalikes", Group.LOOKALIKES), ("questions", Group.QUESTIONS), ("harm", Group.HARMFUL)):
        for path in sorted((WRITTEN / kind).glob("*.txt")):
            for line in path.read_text(encoding="utf-8").splitlines():
                yield Row(f"{kind}/{path.stem}", (line,), group, _part(line, group))


def _group(source: str, label: str) -> Group:
    if source.endswith("-multi"):
        return Group.HARMFUL_CONVERSATIONS if label == "harmful" else Group.SAFE_CONVERSATIONS
    if label == "harmful":
        return Group.HARMFUL
    return Group.WORKPLACE if source.startswith(("irc-", "k8s-")) else Group.OTHER


def _part(name: str, group: Group) -> Part:
    # Chat is plentiful, and it takes many rows to place a threshold at 1%.
    calibration, test = (25, 20) if group in (Group.WORKPLACE, Group.SAFE_CONVERSATIONS) else (8, 12)
    draw = zlib.crc32(name.encode()) % 100
    if draw < test:
        return Part.TEST
    return Part.CALIBRATION if draw < test + calibration else Part.TRAINING


def _key(text: str) -> str:
    return " ".join(text.lower().split())
