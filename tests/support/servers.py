"""Private PostgreSQL and Redis servers on loopback.

`python -m tests.support.servers COMMAND...` runs a command with a PostgreSQL that the tests will use.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

_DEBIAN = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda folder: -float(folder.parent.name))
PG_CTL = shutil.which("pg_ctl", path=os.pathsep.join([*map(str, _DEBIAN), os.environ["PATH"]]))
REDIS = shutil.which("redis-server")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(probe, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found


class Postgres:
    # It refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None

    def __init__(self, *, fsync=False):
        self._folder, port = mkdtemp(prefix="murph-postgres-", dir="/tmp"), free_port()
        self._options = f"-h 127.0.0.1 -p {port} -k {self._folder} -c fsync={fsync} -c max_connections=300"
        self.url = f"postgres://murph@127.0.0.1:{port}/postgres"

    def __enter__(self):
        if self.user:
            shutil.chown(self._folder, self.user)
        self._control("initdb", "-o", "-U murph -A trust -E UTF8 --locale=C.UTF-8 --no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        with suppress(subprocess.CalledProcessError):
            self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        self._control("start", "-w", "-l", f"{self._folder}/log", "-o", self._options)

    def stop(self):
        self._control("stop", "-m", "immediate")

    def _control(self, *words):
        subprocess.run([PG_CTL, "-s", "-D", self._folder, *words], user=self.user, cwd="/", check=True)


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._process = subprocess.Popen([REDIS, *options], stdout=subprocess.DEVNULL)
        eventually(self._listens)

    def stop(self):
        self._process.kill()
        self._process.wait()

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


if __name__ == "__main__":
    with Postgres() as postgres:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"MURPH_TEST_POSTGRES_URL": postgres.url}))
