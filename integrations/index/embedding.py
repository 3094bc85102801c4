"""Gives a source's new passages their vectors."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby, islice

import numpy as np
from django.db.models import QuerySet

from integrations.documents.passages import as_searched
from integrations.encoders.encoder import Floats
from integrations.encoders.multilingual import embed_passages
from integrations.index import pacing, storage
from integrations.index.progress import EMBEDDING, Progress
from integrations.models import Passage

ROWS_A_READ = 512
# A question that finds every core taken waits for one such task.
CHARACTERS_A_TASK = 1000
TASKS_A_WRITE = 100

# Texts, each with the ids of the passages that read so.
Task = list[tuple[str, list[int]]]


def embed(name: str, progress: Progress) -> None:
    waiting = Passage.objects.filter(source=name, vector=None)
    done, total = 0, waiting.count()
    progress(EMBEDDING, done, total)
    results = pacing.on_spare_cores(_embedded, _tasks(waiting))
    while some := list(islice(results, TASKS_A_WRITE)):
        ids = [pk for each, _ in some for pk in each]
        storage.store_vectors(name, ids, np.concatenate([vectors for _, vectors in some]))
        progress(EMBEDDING, done := done + len(ids), total)


def _tasks(waiting: QuerySet[Passage]) -> Iterator[Task]:
    """Texts of like length go together, since they need little padding."""
    ids = sorted(waiting.values_list("pk", flat=True))
    for start in range(0, len(ids), ROWS_A_READ):
        rows = Passage.objects.filter(pk__in=ids[start : start + ROWS_A_READ])
        readers = defaultdict(list)
        for pk, *stored in rows.values_list("pk", "document__key", "heading", "text"):
            readers[as_searched(*stored)].append(pk)
        texts = sorted(readers.items(), key=lambda each: len(each[0]))
        ends = accumulate(len(text) for text, _ in texts)
        for _, task in groupby(zip(ends, texts, strict=True), lambda each: each[0] // CHARACTERS_A_TASK):
            yield [text for _, text in task]


def _embedded(task: Task) -> tuple[list[int], Floats]:
    vectors = embed_passages([text for text, _ in task])
    return [pk for _, ids in task for pk in ids], np.repeat(vectors, [len(ids) for _, ids in task], axis=0)
