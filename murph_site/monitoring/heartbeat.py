"""Proof that the scheduler, the broker and a worker all work: a periodic task touches a file in the shared home."""

import time
from pathlib import Path

from integrations.host import home

SECONDS = 3
SILENT_AFTER = 30
NO_WORKER = "No worker is running, so nothing is answered. Run `murph start`, or `murph worker` and `murph scheduler`."


def beat() -> None:
    _path().touch()


def is_recent() -> bool:
    return time.time() - _last() < SILENT_AFTER


def wait_for_next() -> bool:
    """Tells a worker that runs from one that stopped a moment ago."""
    seen, deadline = _last(), time.monotonic() + 2.5 * SECONDS
    while _last() == seen and time.monotonic() < deadline:
        time.sleep(0.1)
    return _last() != seen


def forget() -> None:
    _path().unlink(missing_ok=True)


def _last() -> float:
    try:
        return _path().stat().st_mtime
    except FileNotFoundError:
        return 0


def _path() -> Path:
    return home.folder() / "locks" / "heartbeat"
