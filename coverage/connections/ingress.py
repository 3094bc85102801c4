"""Connects the chat platforms to the gateway. Any number of processes may do so at once."""

import logging
import threading
from contextlib import suppress

from django.db import Error as DatabaseError
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from coverage.chat import interactions
from coverage.connections import catch_up, health
from coverage.intake import gateway
from integrations.channels import listing, names
from integrations.channels.base import (
    Answer,
    AudienceChanged,
    ChatEvent,
    ChatMessage,
    Heartbeat,
    Interaction,
    Listening,
    Webhooked,
)
from integrations.db import database
from integrations.errors import MurphError, ServiceError
from integrations.runtime import runtime

logger = logging.getLogger(__name__)

RECONNECT_SECONDS = 15
LONGEST_RECONNECT_SECONDS = 120
# Retrying a refused token does not help, and Discord resets one that logs in too often.
REFUSED_SECONDS = 900
HANG_UP_SECONDS = 5


@csrf_exempt
@require_POST
def events(request: HttpRequest, name: str) -> HttpResponse:
    platform = runtime.current().platforms.get(name)
    if not isinstance(platform, Webhooked):
        raise Http404
    try:
        return platform.handle_request(request, receive)
    except ServiceError as error:
        logger.warning("Could not take an event from %s: %s", name, error)
        return HttpResponse(status=503)


def receive(event: ChatEvent) -> Answer | None:
    if isinstance(event, Interaction):
        return interactions.handle(event)
    if not isinstance(event, Heartbeat):
        gateway.receive(event)
        health.hear(event.address.workspace if isinstance(event, ChatMessage) else event.workspace)
    else:
        _take_heartbeat(event)
    return None


def _take_heartbeat(heartbeat: Heartbeat) -> None:
    for workspace, name in heartbeat.workspaces.items():
        names.remember(workspace, names.Kind.WORKSPACE, {workspace: [name]})
        listing.keep(workspace)
    if health.beat(heartbeat):
        for workspace in heartbeat.workspaces:
            gateway.receive(AudienceChanged(workspace))
        catch_up.schedule(at_once=heartbeat.workspaces)


def listen(stop: threading.Event) -> None:
    """Hold each connection until `stop` is set, following the configuration."""
    lines: dict[Listening, _Line] = {}
    while not stop.is_set():
        wanted = {connection: name for name, connection in health.configured().items()}
        for connection in lines.keys() - wanted:
            lines.pop(connection).hang_up()
        for connection in wanted.keys() - lines:
            lines[connection] = _Line(wanted[connection], connection)
        stop.wait(1)
    for line in lines.values():
        line.hang_up()


class _Line:
    """Keeps one connection up, in a thread."""

    def __init__(self, name: str, connection: Listening) -> None:
        self._name, self._connection = name, connection
        self._closed, self._end_call = threading.Event(), threading.Event()
        self._delay = RECONNECT_SECONDS
        self._thread = threading.Thread(target=self._keep, name=name, daemon=True)
        self._thread.start()

    def hang_up(self) -> None:
        self._closed.set()
        self._end_call.set()
        self._thread.join(HANG_UP_SECONDS)

    def _keep(self) -> None:
        while not self._closed.is_set():
            pause = self._call()
            database.release()
            self._closed.wait(pause)
            self._end_call.clear()

    def _call(self) -> float:
        """Hold the connection once, and return the seconds to wait before the next try."""
        try:
            self._connection.listen(self._receive, self._end_call)
            health.hang_up(self._name)
        except Exception as error:
            logger.error("%s: %s", self._name, error, exc_info=not isinstance(error, MurphError))
            refused = isinstance(error, ServiceError) and not error.retry
            with suppress(DatabaseError):
                health.fail(self._name, str(error), for_good=refused)
            pause, self._delay = self._delay, min(2 * self._delay, LONGEST_RECONNECT_SECONDS)
            return REFUSED_SECONDS if refused else pause
        return 0 if self._end_call.is_set() else RECONNECT_SECONDS

    def _receive(self, event: ChatEvent) -> Answer | None:
        answer = receive(event)
        if isinstance(event, Heartbeat):
            self._delay = RECONNECT_SECONDS
            if health.should_redial(self._name):
                self._end_call.set()
        return answer
