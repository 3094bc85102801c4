"""Going back to a backup without saying anything twice."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.db import Error as DatabaseError
from django.utils import timezone

from coverage import outcomes, sessions
from coverage.models import Post, Run
from integrations import audit
from integrations.database import write
from integrations.errors import MurphError
from integrations.host import home
from murph_site import bootstrap, control, heartbeat
from murph_site.backup import archive, databases
from murph_site.models import Token

INTERRUPTED = "A backup was restored, and this run was unfinished in it. Look at the thread before you retry."


def restore(backup: archive.Unpacked, *, by: str) -> Path | None:
    """Returns a backup of what was replaced, unless its database was too damaged to copy."""
    with _stopped():
        replaced, revoked = None, []
        with suppress(DatabaseError):
            revoked = list(Token.objects.exclude(revoked_at=None).values_list("digest", flat=True))
        try:
            replaced = archive.create()
        except DatabaseError:
            databases.set_aside()
        # A server that starts meanwhile waits for this lock.
        with home.lock("migrate"):
            databases.load(backup.database)
            _move_in(backup.files)
            bootstrap.migrate()
            with write(durable=True):
                _settle_unfinished_work()
                Token.objects.filter(digest__in=revoked, revoked_at=None).update(revoked_at=timezone.now())
                audit.record(by, "restored", f"the backup of {backup.made_at}")
                sessions.pause(by=by)
    return replaced


@contextmanager
def _stopped() -> Iterator[None]:
    server = control.running()
    if server and server.background:
        control.stop(server)
    if control.running() or (heartbeat.is_recent() and heartbeat.wait_for_next()):
        raise MurphError("Murph is running, and not from `murph start`. Stop it, then restore. Nothing was changed.")
    try:
        yield
    finally:
        if server:
            control.start(server.host, server.port)


def _move_in(files: Path) -> None:
    """What the backup lacks stays: it may have been made without credentials."""
    for path in files.iterdir():
        if (place := home.folder() / path.name).is_dir() and not place.is_symlink():
            shutil.rmtree(place)
        elif place.is_symlink():
            place.unlink()
        path.replace(place)


def _settle_unfinished_work() -> None:
    """It was most likely finished after the backup was made."""
    # Delivery looks for a post's marker in the thread before it repeats one in this state.
    Post.objects.filter(due_at__isnull=False).update(state=Post.State.SENDING)
    for run in Run.objects.filter(due_at__isnull=False):
        Run.objects.filter(pk=run.pk).update(due_at=None)
        outcomes.end(run, outcomes.failure(INTERRUPTED))
