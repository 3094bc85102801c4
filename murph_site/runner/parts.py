"""Each part runs until its event is set, then finishes the work that has started."""

import logging
import socket
import threading
from collections.abc import Callable
from importlib import import_module
from typing import Any

import uvicorn
from celery.beat import Scheduler
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import close_old_connections

from coverage.policy import person_requests, topics
from integrations.encoders import encoder, multilingual, reranking, verifying
from integrations.errors import MurphError
from integrations.host import address
from integrations.index import vectors
from integrations.jobs import jobs, outbox, periodic
from integrations.runtime import runtime
from murph_site.celery import app, create_app
from murph_site.monitoring import heartbeat
from safety import encoder as harm_classifier

logger = logging.getLogger(__name__)

Part = Callable[[threading.Event], None]

# Runs wait on models, so they are many. Posts never queue behind them, or behind syncs and catching up.
THREADS = {"runs": 96, "posts": 24, "chores": 16}
SWEEP_SECONDS = 1


def load_all() -> None:
    """What a short command loads on first use. A server loads it at once, so that no message waits for an import."""
    app.autodiscover_tasks(settings.MURPH_APPS, force=True)
    outbox.load_subscribers()
    import_module(settings.ROOT_URLCONF)


def web(host: str, port: int) -> Part:
    """Takes the port at once, so that a clash is reported before anything starts."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise MurphError(f"Cannot listen on {host}:{port} ({error}). Choose another with --port or --host.") from error
    address.record(host, listener.getsockname()[1])
    if host not in ("0.0.0.0", "::"):
        settings.ALLOWED_HOSTS.append(f"[{host}]" if ":" in host else host)
    elif not settings.PUBLIC_URL:
        settings.ALLOWED_HOSTS.append("*")

    # Loading it sets logging up again, so that comes before anyone adds a handler.
    from murph_site.asgi import application

    def serve(stop: threading.Event) -> None:
        options: dict[str, Any] = {"lifespan": "off", "log_config": None, "timeout_graceful_shutdown": 10}
        server = uvicorn.Server(uvicorn.Config(application, access_log=False, **options))
        _on_stop(stop, lambda: setattr(server, "should_exit", True))
        server.run([listener])

    return serve


def workers() -> list[Part]:
    """Loads the models first, so that a missing download stops the start and not a run."""
    topics.fitted()
    person_requests.fitted()
    harm_classifier.warm_up()
    encoder.load(multilingual.MODEL)
    vectors.warm_up()
    if not runtime.current().model("draft") or runtime.current().config.model.daily_cap is not None:
        encoder.load(reranking.MODEL)
        verifying.load()
    # Beside a backlog, loading an SDK takes long enough to time screening out.
    for model in filter(None, map(runtime.current().model, ("screen", "draft"))):
        model.warm_up()
    return [_worker(queue, threads) for queue, threads in THREADS.items()]


def scheduler(stop: threading.Event) -> None:
    app.conf.beat_schedule = {
        # What piles up while no worker runs is dropped.
        name: {"task": name, "schedule": seconds, "options": {"expires": seconds + 30}}
        for name, seconds in periodic.SECONDS.items()
    }
    threading.Thread(target=_sweep, args=[stop], name="sweeper", daemon=True).start()
    beat = Scheduler(app)
    while not stop.wait(beat.tick()):
        pass


def _sweep(stop: threading.Event) -> None:
    """Not a task, so that it never queues behind the work that it wakes."""
    while not stop.wait(SWEEP_SECONDS):
        try:
            jobs.sweep()
        except DatabaseError as error:
            logger.warning("Could not look for due work: %s", error)
        close_old_connections()


def _worker(queue: str, threads: int) -> Part:
    def work(stop: threading.Event) -> None:
        from celery.worker import WorkController, state

        # Celery keeps the choice of queues on the app, so each worker has its own.
        worker = WorkController(
            app=create_app(),
            queues=[queue],
            pool_cls="threads",
            concurrency=threads,
            use_eventloop=False,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        _on_stop(stop, lambda: setattr(state, "should_stop", 0))
        heartbeat.beat()  # The scheduler's first one is some seconds away.
        worker.start()

    return work


def _on_stop(stop: threading.Event, then: Callable[[], None]) -> None:
    def wait() -> None:
        stop.wait()
        then()

    threading.Thread(target=wait, daemon=True).start()
