"""Murph's in-process broker against kombu's own, which polls: how soon a task starts, and what idling costs."""

import json
import statistics
import subprocess
import sys
import threading
import time
from typing import Any

from celery import Celery
from celery.worker import WorkController

BROKERS: dict[str, dict[str, Any]] = {
    "Murph's transport": {"broker_transport": "murph_site.runner.transport:Transport"},
    "polling every 50 ms": {"broker_transport_options": {"polling_interval": 0.05}},
    "polling every 2 ms": {"broker_transport_options": {"polling_interval": 0.002}},
}
TASKS, IDLE_SECONDS = 100, 5


def measure(name: str) -> dict[str, float]:
    app = Celery(broker="memory://localhost/")
    app.conf.update(task_ignore_result=True, worker_enable_remote_control=False, **BROKERS[name])
    app.set_default()
    started = threading.Event()

    @app.task
    def wake() -> None:
        started.set()

    worker = WorkController(app=app, pool_cls="threads", use_eventloop=False, without_heartbeat=True)
    threading.Thread(target=worker.start, daemon=True).start()
    time.sleep(2)
    waits = []
    for number in range(TASKS):
        time.sleep(number % 50 / 1000)
        started.clear()
        began = time.perf_counter()
        wake.delay()
        if not started.wait(10):
            raise SystemExit("The task never ran.")
        waits.append(time.perf_counter() - began)
    before = time.process_time()
    time.sleep(IDLE_SECONDS)
    return {"ms": statistics.median(waits) * 1000, "idle": (time.process_time() - before) / IDLE_SECONDS}


def main() -> None:
    if sys.argv[1:]:
        return print(json.dumps(measure(sys.argv[1])))
    for name in BROKERS:
        found = json.loads(subprocess.check_output([sys.executable, "-m", "benchmarks.wake_ups", name]))
        print(f"{name}: a task starts in {found['ms']:.1f} ms, and an idle worker uses {found['idle']:.2%} of a core")
    return None


if __name__ == "__main__":
    main()
