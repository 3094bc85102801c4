"""Connects the chat platforms to the gateway."""

import logging
import threading

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from coverage import gateway
from integrations import runtime
from integrations.channels.base import Listening, ManyConnections, Webhooked
from integrations.errors import MurphError, ServiceError

logger = logging.getLogger(__name__)

RECONNECT_SECONDS = 15


@csrf_exempt
@require_POST
def events(request: HttpRequest, name: str) -> HttpResponse:
    platform = runtime.current().platforms.get(name)
    if not isinstance(platform, Webhooked):
        raise Http404
    try:
        return platform.handle_request(request, gateway.receive)
    except ServiceError as error:
        logger.warning("Could not take an event from %s: %s", name, error)
        return HttpResponse(status=503)


def listen(stop: threading.Event) -> None:
    """Hold a connection to each platform until `stop` is set, following the configuration."""
    listening: dict[Listening, threading.Event] = {}
    while not stop.is_set():
        platforms = runtime.current().platforms.values()
        wanted = [platform for platform in platforms if isinstance(platform, Listening)]
        wanted += [
            each for many in platforms if isinstance(many, ManyConnections) for each in many.connections().values()
        ]
        for platform in listening.keys() - wanted:
            listening.pop(platform).set()
        for platform in wanted - listening.keys():
            listening[platform] = threading.Event()
            threading.Thread(target=_keep_connected, args=(platform, listening[platform]), daemon=True).start()
        stop.wait(1)
    for hang_up in listening.values():
        hang_up.set()


def _keep_connected(platform: Listening, hang_up: threading.Event) -> None:
    while not hang_up.is_set():
        try:
            platform.listen(gateway.receive, hang_up)
        except Exception as error:
            logger.error("%s", error, exc_info=not isinstance(error, MurphError))
        hang_up.wait(RECONNECT_SECONDS)
