"""The processes that parse files. They are kept between files, and one that passes a limit takes nothing with it."""

import atexit
import json
import os
import signal
import subprocess
import sys
import threading
from multiprocessing import Pipe

from integrations.documents.formats.files import Converted, Provenance
from integrations.errors import ServiceError

CPU_SECONDS = 60
MEMORY_MB = 750
# Only a host that has stalled takes this long to spend those seconds.
WAIT_SECONDS = 600
AT_ONCE = 4
KEPT = 2
# A process seldom gives memory back, so one that has grown this large is let go.
SPENT_MB = 200

_places = threading.Semaphore(AT_ONCE)
_idle: list["_Worker"] = []


def parse(data: bytes, name: str, origin: Provenance) -> Converted:
    with _places:
        worker = _take()
        try:
            result, megabytes = worker.ask(data, name, origin)
        except (EOFError, OSError) as error:
            return _explain(worker.end(), error)
        except BaseException:
            worker.end()
            raise
        if megabytes < SPENT_MB and len(_idle) < KEPT:
            _idle.append(worker)
        else:
            worker.end()
        return result


class _Worker:
    def __init__(self) -> None:
        self._pipe, theirs = Pipe()
        with theirs:
            command = [sys.executable, "-P", "-m", "integrations.documents.formats.worker", str(theirs.fileno())]
            self.process = subprocess.Popen(
                [*command, str(MEMORY_MB)],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                env=_environment(),
            )

    def ask(self, data: bytes, name: str, origin: Provenance) -> tuple[Converted, int]:
        self._pipe.send((name, origin, CPU_SECONDS))
        self._pipe.send_bytes(data)
        if not self._pipe.poll(WAIT_SECONDS):
            raise TimeoutError
        # Not a pickle: this comes from a process that a hostile file may have taken over.
        result, megabytes = json.loads(self._pipe.recv_bytes())
        return Converted(**result), megabytes

    def end(self) -> int:
        """Returns its exit status."""
        self._pipe.close()
        self.process.kill()
        return self.process.wait()


def _take() -> _Worker:
    try:
        while (worker := _idle.pop()).process.poll() is not None:
            worker.end()
    except IndexError:
        return _Worker()
    return worker


def _explain(status: int, error: Exception) -> Converted:
    if status in (-signal.SIGPROF, -signal.SIGXCPU):
        return Converted(error=f"takes over {CPU_SECONDS} s to read. Split it, or save it again.")
    if status in (-signal.SIGABRT, -signal.SIGSEGV, -signal.SIGTRAP, -signal.SIGILL, -signal.SIGBUS):
        return Converted(error=f"is damaged, or needs over {MEMORY_MB} MB of memory. Split it, or save it again.")
    raise ServiceError(f"The process that reads files ended with status {status}.") from error


def _environment() -> dict[str, str]:
    """A worker's variables, without Murph's secrets. NumPy would otherwise reserve memory for a thread on each core."""
    kept = {name: value for name, value in os.environ.items() if name.startswith(("PYTHON", "LD_", "LC_", "LANG"))}
    return kept | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"}


@atexit.register
def _end_all() -> None:
    while _idle:
        _idle.pop().end()


os.register_at_fork(after_in_child=_idle.clear)
