"""Going back to a backup without saying anything twice."""

import shutil
from datetime import datetime
from pathlib import Path

from django.db import Error as DatabaseError
from django.db import connection

from coverage.intake import erased_text
from coverage.models import Erasure, Post, Run
from coverage.runs import outcomes
from coverage.sessions import sessions
from integrations.audit import audit
from integrations.db.database import write
from integrations.errors import MurphError
from integrations.host import home
from murph_site.backup import archive, databases
from murph_site.restore.since import Since
from murph_site.runner import bootstrap, control
from review.models import DeskItem

INTERRUPTED = "A backup was restored, and this run was unfinished in it. Look at the thread before you retry."


def restore(backup: archive.Unpacked, *, by: str) -> Path:
    """Restore a backup, and return where what it replaced is kept."""
    server = _stop()
    try:
        since, replaced = Since.read(datetime.fromisoformat(backup.made_at)), _keep_what_is_here()
    except MurphError:
        _start(server)
        raise
    # After a failure from here on, Murph stays stopped: the data may be the backup's, and not yet paused.
    # A server that starts meanwhile waits for this lock.
    with home.lock("migrate"):
        databases.load(backup.database)
        _move_in(backup.files)
        bootstrap.migrate(back_up=False)
        with write(durable=True):
            _settle_unfinished_work()
            since.carry_over(by=by)
            audit.record(by, "restored", f"the backup of {backup.made_at}")
            sessions.pause(by=by)
    for erasure_id in Erasure.objects.filter(due_at__isnull=False).values_list("pk", flat=True):
        erased_text.overwrite(erasure_id)
    _start(server)
    return replaced


def _stop() -> control.Server | None:
    server = control.running()
    if server and server.background:
        control.stop(server)
    if control.anything_runs():
        raise MurphError("Murph is running, and not from `murph start`. Stop it, then restore. Nothing was changed.")
    return server


def _start(server: control.Server | None) -> None:
    if server:
        control.start(server.host, server.port)


def _keep_what_is_here() -> Path:
    try:
        return archive.create()
    except DatabaseError as error:
        if connection.vendor != "sqlite":
            raise MurphError(f"Cannot back up the present database, so nothing was changed: {error}") from error
    # The files are still worth keeping. They go into an archive with the empty database that takes this one's place.
    databases.set_aside()
    return archive.create()


def _move_in(files: Path) -> None:
    """What the backup lacks stays: it may have been made without credentials."""
    for path in files.iterdir():
        if (place := home.folder() / path.name).is_dir() and not place.is_symlink():
            shutil.rmtree(place)
        elif place.is_symlink():
            place.unlink()
        path.replace(place)


def _settle_unfinished_work() -> None:
    """End the backup's unfinished work, which was most likely finished after it was made."""
    # Delivery looks for a post's marker in the thread before it repeats one in this state.
    Post.objects.filter(due_at__isnull=False).update(state=Post.State.MISSING)
    # A decision that awaited its undo was since carried out, or undone. Its draft waits again.
    DeskItem.objects.update(order="", due_at=None)
    for run in Run.objects.filter(due_at__isnull=False):
        outcomes.end_unannounced(run.pk, outcomes.failure(INTERRUPTED))
