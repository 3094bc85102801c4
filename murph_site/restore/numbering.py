"""Buttons and links in the chat name runs and drafts by number, so a restore must not hand those out again."""

from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import Model

from coverage.models import Action, Run

NAMED_IN_CHAT = (Run, Action)
# How many numbers are left out when the database that used them is lost.
UNKNOWN = 1_000_000


def last_used() -> dict[type[Model], int]:
    try:
        return {model: _last(model) for model in NAMED_IN_CHAT}
    except DatabaseError:
        return dict.fromkeys(NAMED_IN_CHAT, 0)


def go_on_from(replaced: dict[type[Model], int]) -> None:
    """Moves the restored database's counters past what `last_used` said of the one that it replaced."""
    for model, used in replaced.items():
        restored = _last(model)
        _start_after(model, used if used >= max(restored, 1) else restored + UNKNOWN)


def _start_after(model: type[Model], number: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, number])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, number])


def _last(model: type[Model]) -> int:
    """The last id that was used, from the counter, since the newest rows may have been erased."""
    on_sqlite = "SELECT MAX(seq) FROM sqlite_sequence WHERE name = %s"
    on_postgresql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))"
    with connection.cursor() as cursor:
        cursor.execute(on_sqlite if connection.vendor == "sqlite" else on_postgresql, [model._meta.db_table])
        return int(cursor.fetchone()[0] or 0)
