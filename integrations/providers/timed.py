"""Holds every provider, a plugin's too, to `model.timeout`, however slowly its server sends."""

import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from django.db import connections

from integrations import deadlines
from integrations.db import database
from integrations.errors import ServiceError
from integrations.providers.base import Answer, Model, Request, sees_images

# A provider's own time-out comes first, since its error says more.
GRACE = 1.1

T = TypeVar("T")


class Timed:
    """The provider works on a thread that can be left behind. Its tools and its meter run on the caller's."""

    def __init__(self, provider: Model, timeout: float) -> None:
        self.provider, self._timeout = provider, timeout
        self.sees_images = sees_images(provider)
        self._warm = False

    def warm_up(self) -> None:
        self.provider.warm_up()
        self._warm = True

    def complete(self, request: Request[Answer]) -> Answer:
        deadlines.check()
        if not self._warm:
            self.warm_up()
        relay = _Relay()
        tools = [replace(tool, call=partial(relay.ask, tool.call)) for tool in request.tools]
        relayed = replace(request, tools=tools, meter=partial(relay.tell, request.meter))
        return relay.serve(partial(self.provider.complete, relayed), request.seconds(self._timeout))


class _Relay:
    """Each call to the model ends in a step for the caller, so the wait for a step is the time of one call."""

    def __init__(self) -> None:
        # None says that the work has ended.
        self._steps: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._abandoned: Future[Any] = Future()

    def serve(self, work: Callable[[], T], seconds: float) -> T:
        outcome: Future[T] = Future()
        threading.Thread(target=copy_context().run, args=[self._work, work, outcome], name="model", daemon=True).start()
        try:
            while step := self._next_step(seconds):
                step()
        finally:
            self._abandoned.set_result(None)
        return outcome.result()

    def tell(self, function: Callable[[Any], object], argument: object) -> None:
        self._steps.put(partial(function, argument))

    def ask(self, function: Callable[[Any], str], argument: object) -> str:
        answer: Future[str] = Future()
        self._steps.put(partial(_settle, answer, partial(function, argument)))
        wait([answer, self._abandoned], return_when=FIRST_COMPLETED)
        if not answer.done():
            raise ServiceError("Nobody waits for this answer any more.", retry=False)
        return answer.result()

    def _next_step(self, seconds: float) -> Callable[[], object] | None:
        database.release()
        try:
            return self._steps.get(timeout=deadlines.left(seconds * GRACE))
        except Empty:
            deadlines.check()
            raise ServiceError(f"The model did not answer within {seconds:g} s.") from None

    def _work(self, work: Callable[[], T], outcome: Future[T]) -> None:
        _settle(outcome, work)
        self._steps.put(None)
        connections.close_all()


def _settle(outcome: Future[T], work: Callable[[], T]) -> None:
    try:
        outcome.set_result(work())
    except Exception as error:
        outcome.set_exception(error)
