import gzip
import json
import os
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from integrations.errors import MurphError
from integrations.host import home
from murph_site.backup import databases

FORMAT = 1
ERASURE_JOURNAL = "erasures.jsonl"
# What a running Murph makes for itself, and what a restore must not take back. All else in the home is kept.
LEFT_OUT = ("locks", "logs", "cache", "backups", "murph.sqlite3*", ".staging-*", "murph-*.tar.gz", ERASURE_JOURNAL)


@dataclass(frozen=True)
class Unpacked:
    made_at: str
    database: Path
    files: Path


def create(target: Path | None = None, *, credentials: bool = True) -> Path:
    """Makes a backup, also while Murph runs. It appears whole or not at all, readable by its owner alone."""
    target = _place(target)
    try:
        with _staging() as staging, _written_whole(target) as draft:
            applied = sorted(map(list, MigrationLoader(connection).applied_migrations))
            manifest = {"format": FORMAT, "made_at": timezone.now().isoformat(), "database": connection.vendor}
            (staging / "manifest.json").write_text(json.dumps(manifest | {"migrations": applied}), "utf-8")
            databases.dump(staging / "database")
            # Links are followed, so that a linked config.yaml is kept and not just its name.
            with tarfile.open(fileobj=draft, mode="w:gz", compresslevel=1, dereference=True) as archive:
                for name in ("manifest.json", "database"):
                    archive.add(staging / name, name)
                for path in _own_files():
                    if credentials or path.name not in (".credentials", ".secret-key"):
                        archive.add(path, f"home/{path.name}", filter=_without_bytecode)
    except OSError as error:
        raise MurphError(f"Could not write {target}: {error.strerror or error}.") from error
    return target


@contextmanager
def unpacked(source: Path) -> Iterator[Unpacked]:
    """The archive's contents, once they are known to be whole and to suit this Murph."""
    with _staging() as staging:
        try:
            with gzip.open(source) as stream:
                with tarfile.open(fileobj=stream, mode="r|") as archive:
                    archive.extractall(staging, filter="data")
                stream.read()  # The checksum is at the very end.
            manifest = json.loads((staging / "manifest.json").read_text("utf-8"))
            (staging / "database").stat()
            _check(manifest)
        except (OSError, EOFError, ValueError, LookupError, TypeError, tarfile.TarError, zlib.error) as error:
            raise MurphError(f"{source} is not a whole backup of Murph ({error}). Nothing was changed.") from error
        (staging / "home").mkdir(exist_ok=True)
        yield Unpacked(manifest["made_at"], staging / "database", staging / "home")


def _own_files() -> list[Path]:
    kept = (path for path in home.folder().iterdir() if not any(fnmatch(path.name, name) for name in LEFT_OUT))
    return sorted(path for path in kept if path.exists())


def _check(manifest: dict[str, Any]) -> None:
    known = MigrationLoader(None).disk_migrations
    if manifest["format"] != FORMAT or any(tuple(migration) not in known for migration in manifest["migrations"]):
        raise MurphError("A later version of Murph made this backup. Upgrade, then restore it.")
    if manifest["database"] != connection.vendor:
        raise MurphError(
            f"This backup is of a {manifest['database']} database, and Murph now uses {connection.vendor}. "
            "Restore it with DATABASE_URL as it was then."
        )


def _place(target: Path | None) -> Path:
    if target is None:
        (target := home.folder() / "backups").mkdir(mode=0o700, exist_ok=True)
    if target.is_dir():
        return target / f"murph-{timezone.now():%Y%m%d-%H%M%S-%f}.tar.gz"
    if target.exists():
        raise MurphError(f"{target} exists. Choose another name.")
    return target


@contextmanager
def _written_whole(target: Path) -> Iterator[BinaryIO]:
    with TemporaryDirectory(prefix=".staging-", dir=target.parent) as folder:
        (path := Path(folder, "draft")).touch(0o600)
        with path.open("wb") as draft:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
        path.replace(target)


@contextmanager
def _staging() -> Iterator[Path]:
    # In the home: it is private, has room for the database, and lets files be moved into place.
    with TemporaryDirectory(prefix=".staging-", dir=home.folder()) as folder:
        yield Path(folder)


def _without_bytecode(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    return None if member.name.endswith("/__pycache__") or not (member.isfile() or member.isdir()) else member
