"""What every command does first, so that it works on an empty home."""

import secrets
import sqlite3
from pathlib import Path

from django.contrib.auth.models import User
from django.db import Error as DatabaseError
from django.db import connection

from coverage.policy import profiles
from integrations.db.database import write
from integrations.errors import MurphError, NotFound
from integrations.host import config, home
from integrations.host.files import locate
from integrations.runtime import runtime
from murph_site.access import groups
from murph_site.runner import upgrading


def prepare_database() -> None:
    with home.lock("migrate"):
        migrate(back_up=True)


def migrate(*, back_up: bool) -> None:
    """Bring the database and the roles up to date. The caller holds the lock `migrate`."""
    if connection.vendor == "sqlite":
        _prepare_sqlite()
    try:
        if upgrading.is_due():
            upgrading.upgrade(back_up=back_up)
            install_profiles()
        with write():
            groups.install()
    except DatabaseError as error:
        raise MurphError(f"Cannot use the database: {error}") from error


def _prepare_sqlite() -> None:
    if not connection.features.can_return_columns_from_insert:
        raise MurphError(
            f"Murph needs SQLite 3.35 or later, for RETURNING, and this Python has {sqlite3.sqlite_version}. "
            "Use a newer build of Python, or PostgreSQL."
        )
    if not (file := Path(connection.settings_dict["NAME"])).exists():
        file.touch(0o600)  # The home may be a folder that others can open.


def install_profiles() -> None:
    """It loads every plugin, so a command that has no use for profiles goes without."""
    with write():
        profiles.install_registered()


def check_configuration() -> None:
    try:
        profiles.named(runtime.current().config.policy.profile)
    except NotFound as error:
        raise MurphError(f"{locate(config.read_document(), config.NAME, ('policy', 'profile'))}: {error}") from error


def create_first_admin() -> str | None:
    """Returns the password of the user `admin`, if there was nobody yet."""
    with home.lock("migrate"):
        if User.objects.exists():
            return None
        password = secrets.token_urlsafe(12)
        User.objects.create_superuser("admin", password=password)
        return password
