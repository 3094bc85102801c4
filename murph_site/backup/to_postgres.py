"""Copies a home's SQLite database into PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from itertools import islice

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.models import DateField, Model

from coverage.models import Message, Session
from integrations.errors import MurphError
from murph_site.models import Token

OLD = "sqlite"
BATCH = 1000


def move_to_postgresql() -> int:
    """Returns how many rows were copied. It copies all or nothing, and leaves the SQLite file in place."""
    if connection.vendor != "postgresql":
        raise MurphError("Set DATABASE_URL to the PostgreSQL database that the data should move to.")
    if not settings.SQLITE["NAME"].exists():
        raise MurphError(f"There is no SQLite database at {settings.SQLITE['NAME']}.")
    if any(model._default_manager.exists() for model in (User, Token, Session, Message)):
        raise MurphError("The PostgreSQL database is already in use. Move the data into an empty one.")
    _open_old()
    call_command("migrate", database=OLD, verbosity=0)
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    _keep_timestamps(models)
    with transaction.atomic(), connection.cursor() as cursor:
        # Migrating left permissions, groups and profiles here, under other ids.
        for statement in connection.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
            cursor.execute(statement)
        copied = sum(len(model._base_manager.bulk_create(rows)) for model in models for rows in _batches(model))
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    return copied


def _open_old() -> None:
    """Takes the file for this process alone: what a running Murph wrote after the copy would be lost."""
    options = {"timeout": 1, "init_command": "PRAGMA locking_mode=EXCLUSIVE"}
    connections.settings[OLD] = connections.configure_settings({"default": settings.SQLITE | {"OPTIONS": options}})[
        "default"
    ]
    connections[OLD].ensure_connection()
    try:
        connections[OLD].connection.executescript("BEGIN EXCLUSIVE; COMMIT")
    except sqlite3.OperationalError as error:
        raise MurphError("Murph is still using the SQLite database. Stop it first.") from error


def _keep_timestamps(models: list[type[Model]]) -> None:
    """`bulk_create` would stamp each row as changed now. This process ends with the move."""
    for field in (field for model in models for field in model._meta.fields if isinstance(field, DateField)):
        field.auto_now = field.auto_now_add = False


def _batches(model: type[Model]) -> Iterator[list[Model]]:
    rows = model._base_manager.using(OLD).order_by("pk").iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        yield batch
