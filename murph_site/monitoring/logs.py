"""Log lines as fields, with secrets masked. `integrations.jobs.jobs` binds the id of the current run or job."""

import json
import logging
import os
import sys
import time
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any, Literal

from integrations.host import home
from integrations.text.secrets import mask

Entry = MutableMapping[str, Any]

FILE_BYTES = 10_000_000
OLD_FILES = 4


def formatter(style: Literal["json", "text"] | None = None) -> logging.Formatter:
    import structlog
    from structlog import processors, stdlib

    as_json = (style or os.environ.get("MURPH_LOG_FORMAT")) == "json"
    return stdlib.ProcessorFormatter(
        processors=[
            processors.TimeStamper("iso", key="at"),
            stdlib.add_log_level,
            stdlib.add_logger_name,
            structlog.contextvars.merge_contextvars,
            stdlib.ExtraAdder(["run", "outcome", "gate"]),
            processors.format_exc_info,
            stdlib.ProcessorFormatter.remove_processors_meta,
            _masked,
            processors.JSONRenderer() if as_json else lambda _logger, _level, entry: as_text(entry),
        ]
    )


def as_text(entry: Entry) -> str:
    fields = dict(entry)
    at, level, name, event, trace = (fields.pop(key, "") for key in ("at", "level", "logger", "event", "exception"))
    pairs = "".join(f" {key}={value}" for key, value in fields.items())
    return f"{at[:23]}Z {level.upper()} {name}: {event}{pairs}\n{trace}".rstrip()


def keep_on_disk(*, only: bool) -> None:
    """Write the log to files too. Only one process may, since it rotates them."""
    handler = RotatingFileHandler(_path(), maxBytes=FILE_BYTES, backupCount=OLD_FILES, encoding="utf-8")
    handler.setFormatter(formatter("json"))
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


def _masked(_logger: object, _level: str, entry: Entry) -> Entry:
    return {key: mask(value) if isinstance(value, str) else value for key, value in entry.items()}
