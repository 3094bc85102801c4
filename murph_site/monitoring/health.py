"""`/healthz`: whether a message that arrived now would be stored and then handled."""

import shutil
from tempfile import TemporaryFile

from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, JsonResponse

from coverage.sessions import sessions
from integrations.host import home
from murph_site.monitoring import heartbeat

LEAST_FREE_BYTES = 10_000_000


def healthz(request: HttpRequest) -> JsonResponse:
    """With `?part=web`, a missing worker is no fault: restarting the web process would not bring one back."""
    try:
        paused = sessions.is_paused()
        problem = _read_only() or _no_room() or ("" if request.GET.get("part") == "web" else _no_worker())
    except DatabaseError:
        return JsonResponse({"detail": "The database does not answer."}, status=503)
    if problem:
        return JsonResponse({"detail": problem}, status=503)
    return JsonResponse({"status": "paused" if paused else "ok"})


def _read_only() -> str:
    if connection.vendor == "sqlite":
        return ""
    with connection.cursor() as cursor:
        cursor.execute("SHOW transaction_read_only")
        return "The database is read-only." if cursor.fetchone() == ("on",) else ""


def _no_room() -> str:
    # Free space says nothing of a quota, or of a volume that has turned read-only.
    try:
        with TemporaryFile(dir=home.folder()) as probe:
            probe.write(bytes(4096))
    except OSError as error:
        return f"Murph cannot write to its home folder: {error.strerror}."
    return "The disk is full." if shutil.disk_usage(home.folder()).free < LEAST_FREE_BYTES else ""


def _no_worker() -> str:
    return "" if heartbeat.is_recent() else f"No worker has run a scheduled task for {heartbeat.SILENT_AFTER} s."
