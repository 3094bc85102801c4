"""Brings a database that another version of Murph made up to this one, or refuses it."""

import logging
import os

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from integrations.errors import MurphError
from murph_site import VERSION
from murph_site.backup import archive
from murph_site.runner import control

logger = logging.getLogger(__name__)

SKIP_BACKUP = "MURPH_UPGRADE_WITHOUT_BACKUP"


def is_due() -> bool:
    """Whether migrations are waiting. Raises `MurphError` for a database that a later version has changed."""
    loader = MigrationLoader(connection)
    if any(key[0] in settings.MURPH_APPS and key not in loader.disk_migrations for key in loader.applied_migrations):
        raise MurphError(
            f"A later version of Murph has upgraded this database, and this is {VERSION}. Install that version again, "
            "or go back with `murph restore` and the backup that the upgrade left in the home's backups folder."
        )
    return not loader.graph.nodes.keys() <= loader.applied_migrations.keys()


def upgrade(*, back_up: bool) -> None:
    if back_up and MigrationLoader(connection).applied_migrations:
        if control.anything_runs():
            raise MurphError(f"An earlier version of Murph is running. Stop it, so that {VERSION} can upgrade it.")
        if not os.environ.get(SKIP_BACKUP):
            _back_up()
    call_command("migrate", verbosity=0)


def _back_up() -> None:
    try:
        made = archive.create()
    except MurphError as error:
        raise MurphError(
            f"Murph backs up before it upgrades, and could not, so nothing was changed. {error} "
            f"If you have a backup of your own, set {SKIP_BACKUP}=1."
        ) from error
    logger.info("Upgrading the database to %s. It was backed up to %s", VERSION, made)
