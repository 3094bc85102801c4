"""A parsing process: it reads one file after another, until the process that started it closes the pipe."""

import json
import logging
import resource
import signal
import sys
import warnings
from contextlib import suppress
from dataclasses import asdict
from multiprocessing.connection import Connection

from integrations.documents.formats.files import Converted, File
from integrations.documents.formats.reading import read
from integrations.errors import MurphError

# The writer recurses through a page, and libxml2 lets one nest 2,048 deep.
RECURSION = 20_000


def serve(pipe: Connection, megabytes: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore")
    logging.disable()
    sys.setrecursionlimit(RECURSION)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # The host's own limit is lower, or macOS refuses any.
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))
    with suppress(EOFError, ConnectionError):
        while True:
            name, origin, seconds = pipe.recv()
            # No handler is set, so the signal ends the process even in the middle of native code.
            signal.setitimer(signal.ITIMER_PROF, seconds)
            result = _attempt(File(pipe.recv_bytes(), name, origin), megabytes)
            pipe.send_bytes(json.dumps([asdict(result), _peak_megabytes() - _STARTED_WITH]).encode())


def _attempt(file: File, megabytes: int) -> Converted:
    try:
        return read(file)
    except MurphError as error:
        return Converted(error=str(error), includes=file.includes)
    except MemoryError:
        return Converted(error=f"needs over {megabytes} MB of memory. Split it.")
    except Exception as error:  # Each parser lets through whatever its own zip, XML or JSON reader raises.
        cause = f"{type(error).__name__}: {str(error)[:100]}"
        return Converted(error=f"is damaged, has a password or is of another kind ({cause}). Save it again.")


def _peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)


# Linux starts a new process's peak at its parent's size.
_STARTED_WITH = _peak_megabytes()

if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), int(sys.argv[2]))
