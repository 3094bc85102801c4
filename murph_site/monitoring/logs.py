"""Log lines as fields, with secrets masked."""

import json
import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from integrations.host import home
from integrations.jobs import log_fields
from integrations.text.secrets import mask

Entry = dict[str, Any]

FILE_BYTES = 10_000_000
OLD_FILES = 4
# What a log call may add through `extra`.
EXTRA_FIELDS = ("run", "outcome", "gate")


class Formatter(logging.Formatter):
    def __init__(self, *, as_json: bool = False) -> None:
        super().__init__()
        self._as_json = as_json or os.environ.get("MURPH_LOG_FORMAT") == "json"

    def format(self, record: logging.LogRecord) -> str:
        at = datetime.fromtimestamp(record.created, UTC)
        entry: Entry = {"event": mask(record.getMessage()), "at": f"{at:%Y-%m-%dT%H:%M:%S.%f}Z"}
        entry |= {"level": record.levelname.lower(), "logger": record.name}
        entry |= log_fields.CURRENT.get({})
        entry |= {name: getattr(record, name) for name in EXTRA_FIELDS if hasattr(record, name)}
        if record.exc_info:
            entry["exception"] = mask(self.formatException(record.exc_info))
        return json.dumps(entry, default=str) if self._as_json else as_text(entry)


def as_text(entry: Entry) -> str:
    fields = dict(entry)
    at, level, name, event, trace = (fields.pop(key, "") for key in ("at", "level", "logger", "event", "exception"))
    pairs = "".join(f" {key}={value}" for key, value in fields.items())
    return f"{at[:23]}Z {level.upper()} {name}: {event}{pairs}\n{trace}".rstrip()


def keep_on_disk(*, only: bool) -> None:
    """Write the log to files too. Only one process may, since it rotates them."""
    handler = RotatingFileHandler(_path(), maxBytes=FILE_BYTES, backupCount=OLD_FILES, encoding="utf-8")
    handler.setFormatter(Formatter(as_json=True))
    root = logging.getLogger()
    if only:
        root.handlers = [each for each in root.handlers if getattr(each, "stream", None) is not sys.stderr]
    root.addHandler(handler)


def read() -> Iterator[Entry]:
    """The log lines that are kept, oldest first."""
    for path in [*(Path(f"{_path()}.{number}") for number in range(OLD_FILES, 0, -1)), _path()]:
        with suppress(FileNotFoundError), path.open(encoding="utf-8", errors="replace") as lines:
            yield from _parsed(lines)


def follow() -> Iterator[Entry]:
    """Each line that is written from now on, through restarts and rotations."""
    _path().touch()
    lines = _path().open(encoding="utf-8", errors="replace")
    lines.seek(0, os.SEEK_END)
    while True:
        rotated = _path().exists() and not os.path.samestat(_path().stat(), os.fstat(lines.fileno()))
        yield from _parsed(lines)
        if rotated:
            lines.close()
            lines = _path().open(encoding="utf-8", errors="replace")
        time.sleep(0.2)


def folder() -> Path:
    (path := home.create() / "logs").mkdir(mode=0o700, exist_ok=True)
    return path


def _path() -> Path:
    return folder() / "murph.log"


def _parsed(lines: Iterator[str]) -> Iterator[Entry]:
    for line in lines:
        with suppress(ValueError):  # A kill can cut a line short.
            yield json.loads(line)
