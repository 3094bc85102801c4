"""Murph as its users run it, covering channels of the Slack stand-in."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.stand_ins import BusySlack, SlowModel
from tests.fakes.slack import WORKSPACE
from tests.support import environment, servers
from tests.support.host import Host

EMBEDDED = ["up"]


def scaled_out(workers: int) -> list[str]:
    return ["web", *["worker"] * workers, "scheduler", "ingress"]


@contextmanager
def stand_ins(delay: float) -> Iterator[tuple[Host, BusySlack, SlowModel]]:
    environment.isolate()
    with TemporaryDirectory() as root, Host(Path(root)) as host, BusySlack() as slack, SlowModel(delay) as model:
        host.connect(slack)
        host.connect(model)
        slack.events_url = host.url
        yield host, slack, model


def start_murph(host: Host, parts: list[str], channels: list[str]) -> None:
    if parts != EMBEDDED:
        services = host.enter_context(ExitStack())
        host.env["DATABASE_URL"] = services.enter_context(servers.Postgres(fsync=True)).url
        host.env["REDIS_URL"] = services.enter_context(servers.Redis()).url
        host.callback(host.stop)
    host.up(parts)
    host.cover(workspace=WORKSPACE, channels=channels, profile="grounded")


def cpu_seconds(host: Host) -> float:
    """Of Murph's own processes, without the database server."""
    return sum(sum(psutil.Process(process.pid).cpu_times()[:2]) for process in host.processes)


def megabytes(host: Host) -> float:
    return sum(psutil.Process(process.pid).memory_info().rss for process in host.processes) / 2**20
