from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse

from coverage.sessions import sessions


def healthz(request: HttpRequest) -> JsonResponse:
    try:
        return JsonResponse({"status": "paused" if sessions.is_paused() else "ok"})
    except DatabaseError:
        return JsonResponse({"detail": "The database does not answer."}, status=503)
