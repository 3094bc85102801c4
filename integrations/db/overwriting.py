"""SQLite leaves deleted text in its file and its journal. PostgreSQL's own vacuum reuses the space in time."""

from django.db import connection

# Writers wait for as long as the journal's readers are waited for.
PATIENCE_MILLISECONDS = 500


def rewrite_file() -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")


def empty_journal() -> bool:
    """Empties SQLite's journal. Returns False while another connection still reads the database as it was."""
    if connection.vendor != "sqlite":
        return True
    with connection.cursor() as cursor:
        [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={PATIENCE_MILLISECONDS}")
        try:
            busy, _, _ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")
    return not busy
