"""Finding, starting and stopping this home's `murph up`. Nothing here needs Django."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from filelock import Timeout

from integrations.errors import MurphError
from integrations.host import address, home
from murph_site.monitoring import heartbeat, logs

START_SECONDS = 180
STOP_SECONDS = 120
BACKGROUND = "MURPH_BACKGROUND"


@dataclass(frozen=True)
class Server:
    pid: int
    machine: str
    host: str
    port: int
    started: float
    background: bool

    @property
    def url(self) -> str:
        return f"http://{self._address}"

    @property
    def is_stopping(self) -> bool:
        return _stopping().exists()

    def answers(self) -> bool:
        connection = HTTPConnection(self._address, timeout=5)
        try:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
        except (OSError, HTTPException):
            return False
        finally:
            connection.close()

    @property
    def _address(self) -> str:
        return address.of(self.host, self.port)


@contextmanager
def recorded(host: str, port: int) -> Iterator[Callable[[], None]]:
    """Be the server that `murph stop` and `murph logs` find, unless another already is.

    Gives the function to call when it begins to stop.
    """
    lock = home.lock("up")
    with suppress(Timeout):
        lock.acquire(timeout=0.2)
    try:
        if lock.is_locked:
            _stopping().unlink(missing_ok=True)
            background = BACKGROUND in os.environ
            server = Server(os.getpid(), socket.gethostname(), host, port, time.time(), background)
            home.write_private(_record(), json.dumps(asdict(server)))
            logs.keep_on_disk(only=background)
        yield _stopping().touch if lock.is_locked else lambda: None
    finally:
        if lock.is_locked:
            heartbeat.forget()
            lock.release()


def running() -> Server | None:
    """The lock dies with its process, so a stale record never passes for a server, nor its pid for ours."""
    with suppress(Timeout), home.lock("up").acquire(timeout=0.05):
        return None
    return last()


def anything_runs() -> bool:
    """Whether Murph runs, if only as a worker that was started on its own, or on another machine."""
    return bool(running()) or (heartbeat.is_recent() and heartbeat.wait_for_next())


def last() -> Server | None:
    return Server(**json.loads(_record().read_text("utf-8"))) if _record().exists() else None


def start(host: str, port: int) -> Server:
    """Run `murph up` in the background, and return once it answers."""
    with home.lock("start"):
        if server := running():
            return server
        console = logs.folder() / "console.log"
        with console.open("wb") as output:
            child = subprocess.Popen(
                # -P: a module in the current folder must not stand in for one of Murph's.
                [sys.executable, "-P", "-m", "murph_site", "up", "--host", host, "--port", str(port)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=os.environ | {BACKGROUND: "1"},
                start_new_session=True,
            )
        deadline = time.monotonic() + START_SECONDS
        while child.poll() is None and time.monotonic() < deadline:
            if (server := last()) and server.pid == child.pid and server.answers():
                return server
            time.sleep(0.05)
        child.kill()
        raise MurphError(f"Murph did not start.\n{console.read_text('utf-8', 'replace')[-2000:]}".strip())


def stop(server: Server, *, force: bool = False) -> None:
    """Stop the server, and return once it has finished its current work."""
    if server.machine != socket.gethostname():
        raise MurphError(f"Murph runs on {server.machine}. Stop it there.")
    try:
        # A second SIGTERM would cut its work short.
        if force or not server.is_stopping:
            with suppress(ProcessLookupError):
                os.kill(server.pid, signal.SIGKILL if force else signal.SIGTERM)
        with home.lock("up").acquire(timeout=STOP_SECONDS):
            heartbeat.forget()
    except PermissionError as error:
        raise MurphError(f"Murph's process, {server.pid}, belongs to another user.") from error
    except Timeout as error:
        raise MurphError("Murph is still finishing its work. `murph stop --force` ends it at once.") from error


def _record() -> Path:
    return home.folder() / "locks" / "up.json"


def _stopping() -> Path:
    return home.folder() / "locks" / "stopping"
