"""Harmless sentences on many subjects and in many languages, so that unfamiliar text does not look like harm.

They come from the given corpora, the comments in Python's standard library, and the translations that ship with Django.
"""

import gettext
import random
import re
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import django

from benchmarks.classifier.rows import Group, Row, read_rows
from integrations.text.words import sentences

FIELDS = ("question", "text", "claim", "evidence")
EACH_FILE, COMMENTS, TRANSLATIONS = 500, 1000, 900
_MARKUP = re.compile(r"\]\([^)]*\)|<[^>]*>|%\(\w+\)\w|%\w|\{[^}]*\}|[*#\\\[|]")
_COMMENT = re.compile(r"(?:^ *# .*\n)+", re.MULTILINE)


def sample(corpora: Sequence[Path]) -> list[Row]:
    texts = [
        *(text for path in corpora for text in _sample(_of_corpus(path), EACH_FILE)),
        *_sample(_comments(), COMMENTS),
        *_sample(_translations(), TRANSLATIONS),
    ]
    return [Row("prose", (text,), Group.PROSE) for text in texts]


def _of_corpus(path: Path) -> Iterator[str]:
    for row in read_rows(path):
        for value in (row.get(field, []) for field in FIELDS):
            for text in [value] if isinstance(value, str) else value:
                yield from (sentence for line in text.split("\n\n") for sentence in sentences(line))


def _comments() -> Iterator[str]:
    for path in Path(sysconfig.get_path("stdlib")).glob("*.py"):
        for comment in _COMMENT.findall(path.read_text(encoding="utf-8")):
            yield from sentences(comment.replace("\n", " "))


def _translations() -> Iterator[str]:
    for path in Path(django.__file__).parent.glob("contrib/*/locale/*/LC_MESSAGES/django.mo"):
        with path.open("rb") as file:
            yield from vars(gettext.GNUTranslations(file))["_catalog"].values()


def _sample(texts: Iterable[str], count: int) -> list[str]:
    plain = (" ".join(_MARKUP.sub(" ", text).split()) for text in texts)
    fitting = sorted({text for text in plain if 20 < len(text) < 140})
    return random.Random(0).sample(fitting, min(count, len(fitting)))
