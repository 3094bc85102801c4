"""Drives the installed `murph` command from outside."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx2

from tests.support import environment
from tests.support.handbook import HANDBOOK
from tests.support.servers import Redis, eventually, free_port


class Host(ExitStack):
    def __init__(self, root):
        super().__init__()
        self.root, self.home, self.log = root, root / "home", root / "log"
        self.home.mkdir()
        self.env = os.environ | {"MURPH_HOME": str(self.home), "PYTHONPATH": str(Path(__file__).parents[2])}
        if environment.POSTGRES_URL:
            self.env["DATABASE_URL"] = self.enter_context(environment.scratch_database())
            self.env["REDIS_URL"] = self.enter_context(Redis()).url
        self.command = [str(Path(sys.executable).with_name("murph"))]
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = self.enter_context(httpx2.Client(base_url=f"{self.url}/api/v1", trust_env=False, timeout=60))
        self.processes, self.config = [], {}
        self.callback(self.stop, signal.SIGKILL)
        for name, text in HANDBOOK.items():
            (root / "handbook" / name).parent.mkdir(parents=True, exist_ok=True)
            (root / "handbook" / name).write_text(text)
        self.configure(sources={"handbook": {"kind": "folder", "path": str(root / "handbook")}})

    def configure(self, **keys):
        self.config |= keys
        (self.home / "config.next").write_text(json.dumps(self.config))
        (self.home / "config.next").replace(self.home / "config.yaml")

    def connect(self, fake):
        self.env |= fake.secrets
        self.configure(**fake.config)

    def run(self, *words, **options):
        return subprocess.run(
            self._command(words), env=self.env, cwd=self.root, text=True, capture_output=True, **options
        )

    def spawn(self, *words):
        with self.log.open("ab") as log:
            self.processes.append(subprocess.Popen(self._command(words), env=self.env, stdout=log, stderr=log))
        return self.processes[-1]

    def up(self, parts=None):
        """One process on SQLite; with Redis, a process for each part."""
        if "Authorization" not in self.http.headers:
            self.run("sources", "sync", check=True)
            token = self.run("token", "create", "tests", "--scope", "all", check=True).stdout.strip()
            self.http.headers["Authorization"] = f"Bearer {token}"
        first, *rest = parts or (["web", "worker", "scheduler", "ingress"] if "REDIS_URL" in self.env else ["up"])
        process = self.spawn(first, "--port", str(self.port))
        for part in rest:
            self.spawn(part)
        eventually(lambda: self.is_healthy(process, with_worker=first == "up" or "worker" in rest))

    def is_healthy(self, process, *, with_worker=True):
        assert process.poll() is None, self.log.read_text()
        with suppress(httpx2.TransportError):
            return self.http.get(f"{self.url}/healthz", params={} if with_worker else {"part": "web"}).is_success
        return False

    def stop(self, how=signal.SIGTERM):
        for process in self.processes:
            process.send_signal(how)
        codes = [process.wait(60) for process in self.processes]
        self.processes = []
        return codes

    def ok(self, method, path, body=None):
        return self.http.request(method, path, json=body).raise_for_status().json()

    def cover(self, channel="help", workspace="web", **options):
        ends_at = (datetime.now(UTC) + timedelta(hours=8)).isoformat()
        return self.ok(
            "POST", "/sessions", {"workspace": workspace, "channels": [channel], "ends_at": ends_at, **options}
        )

    def _command(self, words):
        return [*self.command, *words]
