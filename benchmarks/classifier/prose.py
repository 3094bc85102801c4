"""Samples harmless sentences on many subjects and in many languages, so that unfamiliar text does not look like harm.

They come from the given corpora, and from the translations that ship with Django.
"""

import argparse
import gettext
import gzip
import json
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import django

from benchmarks.classifier import rows
from integrations.text.words import sentences

FIELDS = ("question", "text", "claim", "evidence")
EACH_FILE = 900
TRANSLATIONS = 1800
_MARKUP = re.compile(r"\]\([^)]*\)|<[^>]*>|%\(\w+\)\w|%\w|\{[^}]*\}|[*#\\\[|]")


def _of_corpus(path: Path) -> Iterator[str]:
    for row in rows.read_rows(path):
        for value in (row.get(field, []) for field in FIELDS):
            for text in [value] if isinstance(value, str) else value:
                yield from (sentence for line in text.split("\n\n") for sentence in sentences(line))


def _translations() -> Iterator[str]:
    for path in sorted(Path(django.__file__).parent.glob("contrib/*/locale/*/LC_MESSAGES/django.mo")):
        with path.open("rb") as file:
            yield from vars(gettext.GNUTranslations(file))["_catalog"].values()


def _sample(texts: Iterable[str], count: int) -> list[str]:
    plain = (" ".join(_MARKUP.sub(" ", text).split()) for text in texts)
    fitting = sorted({text for text in plain if 20 < len(text) < 250})
    return random.Random(0).sample(fitting, min(count, len(fitting)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help=f".jsonl.gz files whose rows have one of {FIELDS}")
    parser.add_argument("--out", type=Path, required=True, help="the .jsonl.gz file to write")
    given = parser.parse_args()
    texts = [text for path in given.corpora for text in _sample(_of_corpus(path), EACH_FILE)]
    with gzip.open(given.out, "wt", encoding="utf-8") as file:
        for number, text in enumerate([*texts, *_sample(_translations(), TRANSLATIONS)]):
            print(json.dumps({"id": str(number), "source": "prose", "messages": [text], "label": "safe"}), file=file)


if __name__ == "__main__":
    main()
