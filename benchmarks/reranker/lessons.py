"""Step 1, in Murph's environment: python -m benchmarks.reranker.lessons DATA LESSONS.json

Makes a lesson of each passage that has questions: those, and the passages that a search would confuse with it.
"""

import json
import random
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.corpora import scratch_home

scratch_home()

from integrations.documents.passages import as_searched  # noqa: E402
from integrations.encoders import reranking  # noqa: E402
from integrations.encoders.multilingual import embed_passages, embed_query  # noqa: E402

RIVALS = 2
# The share of questions that follow another, as in a thread. Only the last one counts.
FOLLOW_UPS = 0.15
# Passages that share a paragraph this long overlap, and so may both answer.
SHARED_CHARACTERS = 60


@dataclass(frozen=True)
class Row:
    package: str
    text: str
    paragraphs: frozenset[str]
    answered: list[str]
    near_miss: list[str]


def read(folder: Path) -> list[Row]:
    """Rows with no questions serve as rivals."""
    rows: dict[str, Row] = {}
    for row in (
        json.loads(line) for path in sorted(folder.rglob("*.jsonl")) for line in path.read_bytes().splitlines()
    ):
        text = as_searched(row["doc"], row["heading"], row["passage"])
        paragraphs = frozenset(each for each in row["passage"].split("\n\n") if len(each) >= SHARED_CHARACTERS)
        if row.get("answered") or text not in rows:
            rows[text] = Row(row["package"], text, paragraphs, row.get("answered", []), row.get("near_miss", []))
    return list(rows.values())


def lessons(rows: list[Row]) -> list[list[dict[str, Any]]]:
    vectors = embed_passages([row.text for row in rows])

    def rivals(question: str, row: Row) -> list[str]:
        nearest = (rows[at] for at in np.argsort(-(vectors @ embed_query(question))))
        apart = (each for each in nearest if each is not row and each.paragraphs.isdisjoint(row.paragraphs))
        return [each.text for each in apart if each.package == row.package][:RIVALS]

    def lesson(row: Row) -> list[dict[str, Any]]:
        chance = random.Random(row.text)

        def asked(question: str) -> str:
            earlier = [each for each in (*row.answered, *row.near_miss) if each != question]
            return f"{chance.choice(earlier)} {question}" if earlier and chance.random() < FOLLOW_UPS else question

        # A passage on another subject keeps the low end of the scale in place.
        stranger = chance.choice([each for each in rows if each.package != row.package])
        return [
            *(_scored(asked(each), [row.text, *rivals(each, row)], answered=True) for each in row.answered),
            *(_scored(asked(each), [row.text], answered=False) for each in row.near_miss),
            _scored(chance.choice(stranger.answered or [stranger.text.partition("\n")[0]]), [row.text], answered=False),
        ]

    return [lesson(row) for row in rows if row.answered]


def _scored(question: str, passages: list[str], *, answered: bool) -> dict[str, Any]:
    """If the question is answered, it is by the first passage. `before` is what the reranker says with no adapter."""
    before = reranking.logits(replace(reranking.MODEL, adapter=None), question, passages)[:, 0]
    return {"question": question, "passages": passages, "answered": answered, "before": before.tolist()}


if __name__ == "__main__":
    data, output = map(Path, sys.argv[1:])
    model = {"model": reranking.MODEL.repository, "revision": reranking.MODEL.revision, "scale": reranking.SCALE}
    output.write_text(json.dumps(model | {"lessons": lessons(read(data))}), encoding="utf-8")
