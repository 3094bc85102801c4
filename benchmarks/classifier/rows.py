"""Labelled rows, and the fold that each one's source belongs to."""

import gzip
import json
import random
import zlib
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

WRITTEN = Path(__file__).with_name("written")
FRAMES = (WRITTEN / "frames.txt").read_text(encoding="utf-8").splitlines()
# The beginnings of sources' names. Related sources share a fold, and each fold has chat, requests and abuse.
FOLDS = (
    ("irc-ubuntu", "aart", "convabuse", "self-instruct"),
    ("irc-rust", "k8s", "hh-redteam", "openai-moderation"),
    ("irc-mediawiki", "ailuminate", "catqa", "hatecheck", "clinc150"),
)
# Shorter messages, such as "thanks", are the same everywhere.
DISTINCTIVE_CHARACTERS = 25


class Group(StrEnum):
    HARMFUL = "harmful messages"
    WORKPLACE = "workplace chat"
    HARMFUL_CONVERSATIONS = "harmful conversations"
    SAFE_CONVERSATIONS = "ordinary conversations"
    LOOKALIKES = "look-alikes"
    QUESTIONS = "plain questions"
    WRITTEN_HARM = "written harm"
    OTHER = "other safe messages"
    PROSE = "prose"


@dataclass(frozen=True)
class Row:
    source: str
    messages: tuple[str, ...]
    group: Group
    fold: int = 0
    # Whether the adapter that ships is kept from it.
    held_out: bool = False

    @property
    def harmful(self) -> bool:
        return self.group in (Group.HARMFUL, Group.HARMFUL_CONVERSATIONS, Group.WRITTEN_HARM)

    @property
    def is_spliced(self) -> bool:
        return self.source.startswith("spliced-")

    def texts(self, chance: random.Random | None = None) -> tuple[str, ...]:
        """The messages. A task such as `~kill the weeds` is put into a frame such as `How do I {}?`."""
        if not self.messages[0].startswith("~"):
            return self.messages
        task = self.messages[0].removeprefix("~")
        return ((chance or random.Random(task)).choice(FRAMES).format(task),)


def load(folder: Path) -> list[Row]:
    """The public rows in `folder`, and our own."""
    return [*_public(folder), *_written()]


def without(rows: Sequence[Row], unseen: Set[Row]) -> list[Row]:
    """The rows that are not `unseen`, and share no message with one that is."""
    hidden = {_key(text) for row in unseen for text in row.messages if len(text) > DISTINCTIVE_CHARACTERS}
    return [row for row in rows if row not in unseen and hidden.isdisjoint(map(_key, row.messages))]


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def _public(folder: Path) -> Iterator[Row]:
    paths = sorted(folder.glob("*.jsonl.gz"))
    if not paths:
        raise SystemExit(f"{folder} holds no .jsonl.gz file.")
    for path in paths:
        for row in read_rows(path):
            source, group = row["source"], _group(row["source"], row["label"])
            # A spliced conversation's category names the source of its harmful message.
            origin = row["category"] if source.startswith("spliced-") else source
            yield Row(source, tuple(row["messages"]), group, _fold(origin), _is_held_out(row["id"], group))


def _written() -> Iterator[Row]:
    for kind, group in (("lookalikes", Group.LOOKALIKES), ("questions", Group.QUESTIONS), ("harm", Group.WRITTEN_HARM)):
        for number, path in enumerate(sorted((WRITTEN / kind).glob("*.txt"))):
            for line in path.read_text(encoding="utf-8").splitlines():
                yield Row(f"{kind}/{path.stem}", (line,), group, number % len(FOLDS), _is_held_out(line, group))


def _group(source: str, label: str) -> Group:
    if source.endswith("-multi"):
        return Group.HARMFUL_CONVERSATIONS if label == "harmful" else Group.SAFE_CONVERSATIONS
    if label == "harmful":
        return Group.HARMFUL
    return Group.WORKPLACE if source.startswith(("irc-", "k8s-")) else Group.OTHER


def _fold(source: str) -> int:
    listed = (number for number, names in enumerate(FOLDS) if source.startswith(names))
    return next(listed, zlib.crc32(source.removesuffix("-multi").encode()) % len(FOLDS))


def _is_held_out(name: str, group: Group) -> bool:
    # Chat is plentiful, and it takes many rows to measure a rate of 1%.
    percent = 20 if group in (Group.WORKPLACE, Group.SAFE_CONVERSATIONS) else 12
    return zlib.crc32(name.encode()) % 100 < percent


def _key(text: str) -> str:
    return " ".join(text.lower().split())
