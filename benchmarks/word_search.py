"""Search by words alone, the part that differs between databases: python -m benchmarks.word_search DATA/answers

Set DATABASE_URL to an empty PostgreSQL database to measure that instead of SQLite.
"""

import sys
from pathlib import Path
from statistics import mean

from benchmarks.corpora import Corpus, corpora, indexed, random_vectors, scratch_home


def measure(home: Path, corpus: Corpus) -> str:
    from integrations.index.fulltext import matching, weigh
    from integrations.models import Passage

    with random_vectors():
        indexed(home, corpus.name, corpus.files)
    files = dict(Passage.objects.values_list("pk", "document__key"))
    found = [
        [files[pk] in question.gold for pk in matching(weigh([question.text]), [corpus.name], 10)]
        for question in corpus.questions
        if question.gold
    ]
    return f"gold document first {mean(any(each[:1]) for each in found):.1%}, in ten {mean(map(any, found)):.1%}"


if __name__ == "__main__":
    scratch = scratch_home()
    for each in corpora(Path(sys.argv[1])):
        print(f"{each.name}: {measure(scratch, each)}")
