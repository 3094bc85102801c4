"""Question sets on disk, and a throw-away Murph to index them in. docs/quality.md has the format."""

import atexit
import gzip
import json
import math
import os
import shutil
import tempfile
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any
from unittest.mock import patch

import django


@dataclass(frozen=True)
class Question:
    text: str
    # What the asker wrote before.
    thread: list[str]
    # The files that answer it; none if it is unanswerable.
    gold: frozenset[str]
    language: str = "en"
    # A right reply holds one string from each list. None where the labels name only the files.
    must_say: list[list[str]] | None = None


@dataclass(frozen=True)
class Corpus:
    name: str
    files: dict[str, str]
    questions: list[Question]

    def sampled(self, most: int) -> "Corpus":
        return Corpus(self.name, self.files, self.questions[:: math.ceil(len(self.questions) / most)])


def rows(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def corpora(data: Path) -> list[Corpus]:
    return [corpus_in(folder) for folder in sorted(data.iterdir()) if folder.is_dir()]


def scratch_home() -> Path:
    """Starts Django, so call it before importing the apps."""
    home = Path(tempfile.mkdtemp(prefix="murph-benchmark-"))
    atexit.register(shutil.rmtree, home)
    start_django(home)
    return home


def start_django(home: Path) -> None:
    os.environ["MURPH_HOME"] = str(home)
    import_module("murph_site")
    django.setup()
    import_module("murph_site.cli.startup").start()


def indexed(home: Path, name: str, files: dict[str, str]) -> Path:
    """Makes these files the only source, and returns their folder."""
    from integrations.index import sync

    folder = written(home / name, files)
    (home / "config.yaml").write_text(json.dumps({"sources": {name: {"kind": "folder", "path": str(folder)}}}))
    if error := sync.sync(name).error:
        raise SystemExit(error)
    return folder


def written(folder: Path, files: dict[str, str]) -> Path:
    for file, text in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(text, encoding="utf-8")
    return folder


def random_vectors() -> AbstractContextManager[object]:
    """Spares a sync the embedding, where a measure does not depend on meaning."""
    # Not at the top: `murph_site` must first keep NumPy to one thread, or the others' spinning counts as CPU time.
    import numpy as np

    from integrations.encoders.multilingual import DIMENSIONS
    from integrations.index import embedding

    random = np.random.default_rng(0)
    return patch.object(
        embedding, "embed_passages", lambda texts: random.standard_normal((len(texts), DIMENSIONS), np.float32)
    )


def corpus_in(folder: Path) -> Corpus:
    documents = rows(folder / "docs.jsonl.gz")
    # A workplace set keeps its files' paths. The older sets have titles instead.
    names = {row["id"]: f"{number}.md" if "title" in row else row["id"] for number, row in enumerate(documents)}
    files = {names[row["id"]]: (f"# {row['title']}\n\n" if row.get("title") else "") + row["text"] for row in documents}
    questions = [
        Question(
            row["question"],
            _asked_before(row["thread"]),
            frozenset(names.get(key, key) for key in row["gold_docs"]),
            row.get("lang", "en"),
            row.get("must_say"),
        )
        for row in rows(folder / "questions.jsonl.gz")
        # Where another page also answers, the labels would count a right reply as wrong.
        if not row.get("label_gap")
    ]
    return Corpus(folder.name, files, questions)


def _asked_before(thread: list[Any]) -> list[str]:
    turns = [{"speaker": "user", "text": turn} if isinstance(turn, str) else turn for turn in thread]
    return [turn["text"] for turn in turns if turn["speaker"] == "user"]
