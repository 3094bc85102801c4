"""A file of questions, as CSV or JSON Lines."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any

from integrations.channels.base import MAX_MESSAGE_CHARACTERS
from integrations.documents.decoding import decode
from integrations.errors import MurphError

MAX_BYTES = 10_000_000
# The names that each field goes by.
FIELDS = {
    "question": ("question", "questions", "query"),
    "answer": ("answer", "expected", "expected answer"),
    "must_say": ("must say",),
    "must_not_say": ("must not say",),
    "document": ("document", "documents", "expected document", "gold docs"),
    "thread": ("thread",),
}
# The last is for a single column, where a comma is part of the question.
DELIMITERS = ",;\t|\x1f"

Row = tuple[int, dict[str, Any]]


@dataclass(frozen=True)
class Question:
    line: int
    text: str
    # Words that a right reply holds.
    answer: str = ""
    # A right reply cites one of these.
    documents: tuple[str, ...] = ()
    thread: tuple[str, ...] = ()
    # A right reply says one thing from each of these, and nothing from `must_not_say`.
    must_say: tuple[tuple[str, ...], ...] = ()
    must_not_say: tuple[str, ...] = ()

    @property
    def expects_words(self) -> bool:
        return bool(self.answer or self.must_say or self.must_not_say)

    @property
    def answerable(self) -> bool:
        return self.expects_words or bool(self.documents)


@dataclass(frozen=True)
class QuestionFile:
    questions: list[Question]
    # The columns or keys that Murph did not use.
    ignored: list[str]


def read(path: Path) -> QuestionFile:
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise MurphError(f"{path} is over {MAX_BYTES // 1_000_000} MB. Split it.")
    try:
        text = decode(path.read_bytes(), str(path))
    except OSError as error:
        raise MurphError(f"Cannot read {path}: {error.strerror}.") from error
    # A file that was copied from a chat may still have its code fences.
    text = re.sub(r"(?m)^```\w*$", "", text)
    is_json = path.suffix.lower() in (".json", ".jsonl") or re.match(r"\s*(\[\s*)?\{", text)
    try:
        rows = list(_json_rows(text) if is_json else _csv_rows(text))
        questions = [_question(*row) for row in rows]
    except MurphError as error:
        raise MurphError(f"{path}, {error}") from error
    if not questions:
        raise MurphError(f"{path} holds no questions.")
    return QuestionFile(questions, sorted({name for _, row in rows for name in row if name and not _field(name)}))


def write(path: Path, rows: list[dict[str, Any]]) -> None:
    """As JSON Lines, for its owner's eyes only, and never over another file."""
    if path.suffix.lower() != ".jsonl":
        raise MurphError(f"Proposed questions are JSON Lines. Name the file {path.stem}.jsonl.")
    try:
        path.touch(mode=0o600, exist_ok=False)
        path.write_text("".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows), encoding="utf-8")
    except OSError as error:
        raise MurphError(f"{path} could not be written: {error.strerror}.") from error


def _field(name: str) -> str:
    spelled = " ".join(name.lower().replace("_", " ").replace("-", " ").split())
    return next((field for field, names in FIELDS.items() if spelled in names), "")


def _json_rows(text: str) -> Iterator[Row]:
    """Objects one after another, so that an array or an indented object reads like JSON Lines."""
    decoder, between = json.JSONDecoder(parse_float=str), re.compile(r"[\s,\[\]]*")
    at, line = 0, 1
    while (gap := between.match(text, at)) and gap.end() < len(text):
        line += gap[0].count("\n")
        try:
            row, at = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise MurphError(f"line {error.lineno}: this is not valid JSON ({error.msg}).") from error
        if not isinstance(row, dict):
            raise MurphError(f'line {line}: expected an object, as in {{"question": "..."}}.')
        yield line, row
        line += text.count("\n", gap.end(), at)


def _csv_rows(text: str) -> Iterator[Row]:
    for delimiter in DELIMITERS:
        rows = _cells(text, delimiter)
        # Whatever stands above the header is a title.
        header = next((cells for _, cells in rows if "question" in map(_field, cells)), [])
        if len(header) > 1 or (header and delimiter == DELIMITERS[-1]):
            break
    else:
        raise MurphError("line 1: no column is named 'question'. Add a header row.")
    if len(named := list(filter(None, map(_field, header)))) > len(set(named)):
        raise MurphError(f"header: two columns mean '{max(named, key=named.count)}'. Keep one.")
    has_open_quote = text.count('"') % 2
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise MurphError(f"line {line}: more cells than the header has. Put quotes around text with '{delimiter}'.")
        if has_open_quote and any("\n" in cell for cell in cells):
            raise MurphError(f"line {line}: a quotation mark is never closed.")
        if any(cells) and cells != header:
            yield line, dict(zip(header, cells, strict=False))


def _cells(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise MurphError(f"line {line}: {error}.") from error


def _question(line: int, row: dict[str, Any]) -> Question:
    given = {field: _texts(line, name, value) for name, value in row.items() if (field := _field(name))}
    if not (text := " ".join(given.get("question", []))):
        raise MurphError(f"line {line}: the question is missing.")
    if len(text) > MAX_MESSAGE_CHARACTERS:
        raise MurphError(f"line {line}: the question has over {MAX_MESSAGE_CHARACTERS:,} characters.")
    documents, banned = (_parts("|".join(given.get(field, [])), r"[|\n]") for field in ("document", "must_not_say"))
    needed = (_parts(each, r"\|") for each in _parts("\n".join(given.get("must_say", [])), r"\n"))
    answer, thread = " ".join(given.get("answer", [])), tuple(given.get("thread", []))
    return Question(line, text, answer, documents, thread, tuple(filter(None, needed)), banned)


def _parts(text: str, separator: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(separator, text))))


def _texts(line: int, name: str, value: Any) -> list[str]:
    values = [each for each in (value if isinstance(value, list) else [value]) if each is not None]
    if _field(name) == "must_say":
        values = ["|".join(_texts(line, name, each)) if isinstance(each, list) else each for each in values]
    if not all(isinstance(each, str | int) for each in values):
        raise MurphError(f"line {line}: '{name}' must be text, or a list of texts.")
    return [text for each in values if (text := str(each).replace("\xa0", " ").strip())]
