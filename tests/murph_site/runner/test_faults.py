"""Real processes, broken on purpose. Whatever was acknowledged is answered, once."""

import resource
import signal
import sqlite3
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path
from uuid import uuid4

import httpx2
import psycopg
import pytest
import redis

from tests.fakes.anthropic import FakeAnthropic, draft
from tests.fakes.slack import BOT, CHANNEL, WORKSPACE, FakeSlack
from tests.support import servers
from tests.support.handbook import QUESTION
from tests.support.servers import eventually

needs_servers = pytest.mark.skipif(
    not (servers.PG_CTL and servers.REDIS), reason="PostgreSQL or Redis is not installed."
)

BOUNDARIES = [
    "after coverage.intake.gateway:accept",
    "before coverage.loop.loop:consider",
    "before coverage.loop.loop:gather",
    "after coverage.loop.loop:gather",
    "before coverage.loop.loop:ground",
    "after coverage.loop.loop:ground",
    "after coverage.loop.loop:consider",
    "after coverage.loop.acting:act",
    "before integrations.channels.slack.platform:Slack.post",
    "after integrations.channels.slack.platform:Slack.post",
]


class Team:
    def __init__(self, host, slack, model):
        self.host, self.slack, self.model, self.asked = host, slack, model, []

    def open(self):
        self.host.up()
        self.host.cover(CHANNEL, WORKSPACE, profile="grounded")

    def ask(self):
        """Returns the event's HTTP status, or None if Murph died first."""
        self.asked.append(self.slack.write(f"<@{BOT}> {QUESTION}", user=f"U{len(self.asked)}"))
        return self.deliver(self.asked[-1])

    def deliver(self, event):
        with suppress(httpx2.TransportError):
            return self.slack.deliver(self, event)
        return None

    def post(self, path, body, content_type, headers):
        return self.host.http.post(
            self.host.url + path, content=body, headers={"Content-Type": content_type, **headers}
        )

    def replies(self):
        return sorted(post["thread_ts"] for post in self.slack.posts("45 days"))

    def assert_each_answered_once(self):
        def sent():
            return self.host.http.get("/runs?outcome=sent").json().get("count")

        eventually(lambda: sent() == len(self.asked))
        assert self.replies() == sorted(event["ts"] for event in self.asked)

    def hold_the_model(self):
        """Returns two events: the model was asked, and it may answer."""
        asked, go_on = threading.Event(), threading.Event()
        self.model.script["Draft"] = [lambda request: (asked.set(), go_on.wait(60), draft())[-1]]
        return asked, go_on


@pytest.fixture
def team(host):
    host.command = [sys.executable, "-m", "tests.support.faulty"]
    with FakeSlack() as slack, FakeAnthropic() as model:
        host.connect(slack)
        host.connect(model)
        yield Team(host, slack, model)


@pytest.fixture
def cluster(team):
    """The team, on servers of its own that the test may break."""
    with servers.Postgres() as team.postgres, servers.Redis() as team.redis:
        team.host.env |= {"DATABASE_URL": team.postgres.url, "REDIS_URL": team.redis.url}
        yield team
        team.host.stop(signal.SIGKILL)


def test_a_kill_at_each_step_loses_and_doubles_nothing(team):
    host = team.host
    team.open()
    for boundary in BOUNDARIES:
        host.stop(signal.SIGKILL)
        host.env["FAULT"] = f"SIGKILL {boundary}"
        host.up()
        status = team.ask()
        eventually(lambda: any(process.poll() for process in host.processes))

        host.stop(signal.SIGKILL)
        del host.env["FAULT"]
        host.up()
        if status != 200:
            assert team.deliver(team.asked[-1]) == 200
        team.assert_each_answered_once()


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
@pytest.mark.parametrize("boundary", ["after coverage.loop.loop:consider", BOUNDARIES[-2]])
def test_a_worker_that_wakes_after_its_lease_leaves_one_reply(team, boundary):
    host = team.host
    host.env["FAULT"] = f"SIGSTOP {boundary}"
    host.up(["web", "worker", "scheduler"])
    host.cover(CHANNEL, WORKSPACE, profile="grounded")
    frozen = host.processes[1]
    team.ask()
    eventually(lambda: "(stopped)" in Path(f"/proc/{frozen.pid}/status").read_text())

    del host.env["FAULT"]
    host.spawn("worker")
    team.assert_each_answered_once()
    frozen.send_signal(signal.SIGCONT)
    frozen.terminate()

    assert frozen.wait(60) == 0
    team.assert_each_answered_once()


def test_sigterm_finishes_the_run_in_hand(team):
    asked, go_on = team.hold_the_model()
    team.open()
    team.ask()
    assert asked.wait(60)

    threading.Timer(1, go_on.set).start()
    assert set(team.host.stop()) == {0}

    team.host.up()
    team.assert_each_answered_once()
    assert len(team.model.requests["Draft"]) == 1


def test_a_server_that_is_stopping_says_so_and_a_start_waits_for_its_run(team):
    host, (asked, go_on) = team.host, team.hold_the_model()
    host.callback(host.run, "stop", "--force")
    host.up(["up"])
    host.cover(CHANNEL, WORKSPACE, profile="grounded")
    team.ask()
    assert asked.wait(60)

    host.processes[0].terminate()
    eventually(lambda: (shown := host.run("status")).returncode == 3 and "stopping" in shown.stdout)
    starting = host.spawn("start", "--port", str(host.port))
    eventually(lambda: "Murph is stopping" in host.log.read_text())
    go_on.set()

    assert (starting.wait(120), host.processes[0].wait(60)) == (0, 0)
    team.assert_each_answered_once()
    assert "running" in host.run("status", check=True).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="It limits a running process.")
def test_with_a_full_disk_nothing_is_acknowledged_and_nothing_is_lost(team):
    for name in ("DATABASE_URL", "REDIS_URL"):
        team.host.env.pop(name, None)
    asked, go_on = team.hold_the_model()
    team.open()
    team.ask()
    assert asked.wait(60)
    [murph] = team.host.processes

    resource.prlimit(murph.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    go_on.set()
    assert team.ask() >= 500
    resource.prlimit(murph.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)

    assert team.deliver(team.asked[-1]) == 200
    team.assert_each_answered_once()


@needs_servers
def test_losing_redis_loses_nothing(cluster):
    cluster.host.up(["web", "scheduler", "scheduler", "ingress", "ingress"])
    cluster.host.cover(CHANNEL, WORKSPACE, profile="grounded")
    assert cluster.ask() == 200
    redis.Redis.from_url(cluster.redis.url).flushall()
    cluster.host.spawn("worker")
    cluster.host.spawn("worker")
    cluster.assert_each_answered_once()

    cluster.redis.stop()
    assert cluster.ask() == 200
    cluster.redis.start()

    cluster.assert_each_answered_once()


@needs_servers
def test_a_database_restart_loses_nothing(cluster):
    asked, go_on = cluster.hold_the_model()
    cluster.open()
    cluster.ask()
    assert asked.wait(60)

    cluster.postgres.stop()
    go_on.set()
    assert cluster.ask() >= 500
    cluster.postgres.start()

    eventually(lambda: cluster.deliver(cluster.asked[-1]) == 200)
    cluster.assert_each_answered_once()


@needs_servers
def test_data_moves_from_sqlite_to_postgresql(cluster):
    host = cluster.host
    scaled_out = {name: host.env.pop(name) for name in ("DATABASE_URL", "REDIS_URL")}
    cluster.open()
    cluster.ask()
    cluster.assert_each_answered_once()
    before = host.ok("GET", "/runs")
    host.env |= scaled_out
    assert "Stop it first" in host.run("move-data").stderr
    host.stop()
    with closing(sqlite3.connect(host.home / "murph.sqlite3")) as old, old:
        note = "'web', 'CI is Buildkite.', 'origin', '2020-06-01 00:00:00'"
        old.execute(f"INSERT INTO coverage_memory (workspace, text, reach, updated_at) VALUES ({note})")

    host.run("move-data", check=True)

    with psycopg.connect(cluster.postgres.url) as new:
        assert new.execute("SELECT updated_at FROM coverage_memory").fetchone()[0].year == 2020
    assert "already in use" in host.run("move-data").stderr
    host.up()
    assert host.ok("GET", "/runs") == before
    cluster.ask()
    cluster.assert_each_answered_once()


@needs_servers
def test_index_and_pattern_changes_reach_a_worker_in_another_process(cluster):
    host = cluster.host
    host.configure(model={"provider": "local"})
    host.up()
    host.cover()

    def ask(text):
        key = uuid4().hex
        run = host.ok("POST", "/messages", {"id": key, "channel": "help", "actor": key, "text": text})["run"]
        return eventually(lambda: (found := host.ok("GET", f"/runs/{run}"))["outcome"] and found)

    question = "Where is the amber lantern kept?"
    assert ask(question)["verdict"] == "CLEAR"
    (host.root / "handbook" / "lantern.md").write_text("# Lantern\n\nThe amber lantern is kept in the cellar.")
    host.run("sources", "sync", check=True)
    pattern = host.ok("POST", "/safety/patterns", {"tokens": ["amber", "lantern"], "category": "HARMFUL"})
    host.ok("POST", f"/safety/patterns/{pattern['id']}/approve")

    run = ask(question)

    assert (run["verdict"], run["retrieved"][0]["document"]) == ("ESCALATE_TO_ZEUS", "lantern.md")
