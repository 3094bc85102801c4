import gc
import logging
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from integrations import deadlines
from integrations.db import database
from integrations.errors import MurphError
from murph_site.runner.parts import Part, load_all

logger = logging.getLogger(__name__)


@contextmanager
def running(parts: Sequence[Part]) -> Iterator[threading.Event]:
    """Run the parts beside the block. The event is set by SIGINT, by SIGTERM, or when any part ends."""
    stop = deadlines.STOPPING
    lost = threading.Event()

    def run(part: Part) -> None:
        try:
            part(stop)
        except Exception:
            logger.exception("A part of Murph failed.")
        if not stop.is_set():
            lost.set()
            stop.set()

    def on_signal(number: int, frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # A second one ends the process at once.
        stop.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, on_signal)
    load_all()
    database.release()
    # What is loaded by now stays, and need not be walked by each collection.
    gc.freeze()
    # Most of a run's objects live for a model call, and the default of 700 would walk them many times over.
    gc.set_threshold(20_000)
    # Threads here give up the GIL often by themselves. Forced switches only add contention.
    sys.setswitchinterval(0.02)
    threads = [threading.Thread(target=run, args=(part,), daemon=True) for part in parts]
    for thread in threads:
        thread.start()
    try:
        yield stop
    finally:
        stop.set()
        for thread in threads:
            thread.join()
        stop.clear()
    if lost.is_set():
        raise MurphError("Murph stopped because one of its parts ended. The log above says why.")


def run(parts: Sequence[Part]) -> None:
    with running(parts) as stop:
        wait(stop)


def wait(stop: threading.Event) -> None:
    # Only the main thread runs a signal's handler, and it is not woken if another thread took the signal.
    while not stop.wait(1):
        pass
