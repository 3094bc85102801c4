"""Who was erased and when, in a file that no backup holds and no restore replaces. It outlasts the database."""

import json
import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from integrations.host import home
from murph_site.backup.archive import ERASURE_JOURNAL


class Entry(NamedTuple):
    workspace: str
    actor: str
    at: datetime


def append(entry: Entry) -> None:
    _path().touch(0o600)
    with _path().open("a", encoding="utf-8") as file:
        # The line break comes first, so that a line which a crash cut short spoils no other.
        file.write("\n" + json.dumps([entry.workspace, entry.actor, entry.at.isoformat()]))
        file.flush()
        os.fsync(file.fileno())


def entries() -> list[Entry]:
    found = []
    for line in _path().read_text("utf-8").splitlines() if _path().exists() else ():
        with suppress(ValueError):
            workspace, actor, at = json.loads(line)
            found.append(Entry(workspace, actor, datetime.fromisoformat(at)))
    return found


def _path() -> Path:
    return home.folder() / ERASURE_JOURNAL
