"""Copying the database out and in. Each copy is of one moment, and each restore is one transaction."""

import os
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

from django.db import connection

from integrations.errors import MurphError


def dump(target: Path) -> None:
    if connection.vendor == "sqlite":
        _copy_sqlite(_sqlite_file(), target)
    else:
        _postgres("pg_dump", "--format=custom", "--compress=0", f"--file={target}", _database())


def load(dumped: Path) -> None:
    connection.close()
    if connection.vendor == "sqlite":
        return _copy_sqlite(dumped, _sqlite_file())
    script = dumped.with_suffix(".sql")
    _postgres("pg_restore", "--clean", "--if-exists", "--no-owner", "--no-privileges", f"--file={script}", str(dumped))
    # Tables that were added after the backup go too, or their migrations would fail.
    ours = connection.introspection.django_table_names()
    drop = f"DROP TABLE IF EXISTS {', '.join(map(connection.ops.quote_name, [*ours, 'django_migrations']))} CASCADE"
    options = "--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1"
    return _postgres("psql", *options, f"--command={drop}", f"--file={script}", _database())


def set_aside() -> None:
    """Move a SQLite file that cannot be opened out of the way."""
    connection.close()
    for path in _sqlite_file().parent.glob(f"{_sqlite_file().name}*"):
        if ".damaged-" not in path.name:
            path.rename(f"{path}.damaged-{time.time():.0f}")
    _sqlite_file().touch(0o600)


def _sqlite_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def _copy_sqlite(source: Path, target: Path) -> None:
    if not target.exists():
        target.touch(0o600)
    try:
        with closing(sqlite3.connect(source, 30)) as old, closing(sqlite3.connect(target, 30)) as new:
            old.backup(new)
    except sqlite3.Error as error:
        raise MurphError(f"Could not copy the database: {error}.") from error


def _database() -> str:
    from psycopg.conninfo import make_conninfo

    # The password goes in the environment, where `ps` does not show it.
    given = connection.get_connection_params()
    plain = {key: value for key, value in given.items() if isinstance(value, str | int) and key != "password"}
    return f"--dbname={make_conninfo('', **plain)}"


def _postgres(tool: str, *arguments: str) -> None:
    password = connection.settings_dict["PASSWORD"]
    try:
        env = os.environ | ({"PGPASSWORD": password} if password else {})
        subprocess.run(
            [tool, *arguments], env=env, check=True, capture_output=True, text=True, stdin=subprocess.DEVNULL
        )
    except FileNotFoundError as error:
        raise MurphError(f"This needs {tool}. Install PostgreSQL's client, no older than the server.") from error
    except subprocess.CalledProcessError as error:
        raise MurphError(f"{tool} failed: {error.stderr.strip()}") from error
