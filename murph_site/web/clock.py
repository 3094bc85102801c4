"""The admin shows times in the reader's zone. Their browser names it in a cookie; without one, it is the team's."""

from collections.abc import Callable
from contextlib import suppress
from datetime import tzinfo
from zoneinfo import ZoneInfo

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from coverage.sessions.scheduling import zones
from integrations.errors import MurphError

View = Callable[[HttpRequest], HttpResponse]


def readers_zone(get_response: View) -> View:
    """Middleware that shows times in the reader's time zone."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path.startswith("/admin/"):
            return get_response(request)
        with timezone.override(_zone(request)):
            return get_response(request)

    return middleware


def _zone(request: HttpRequest) -> tzinfo:
    for name in (request.COOKIES.get("murph_zone", "")[:64], None):
        with suppress(MurphError):
            return zones.named(name)
    return ZoneInfo("UTC")
