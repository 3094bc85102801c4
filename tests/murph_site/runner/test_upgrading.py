"""What 0.1.0 stored opens in this version. The old code comes from git, and runs on today's libraries."""

import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from uuid import uuid4

import psycopg
import pytest

from murph_site import APPS_FOLDER
from tests.support.handbook import FACT, QUESTION
from tests.support.servers import eventually

RELEASE = "9e1b3fc"


@contextmanager
def released(host):
    old = subprocess.run(["git", "archive", RELEASE], cwd=APPS_FOLDER, capture_output=True)
    if old.returncode:
        pytest.skip("This checkout lacks the last release's commit.")
    (folder := host.root / "release").mkdir()
    subprocess.run(["tar", "-x", "-C", folder], input=old.stdout, check=True)
    command, env = host.command, host.env
    host.command, host.env = [sys.executable, "-P", "-m", "murph_site"], env | {"PYTHONPATH": str(folder)}
    yield
    host.command, host.env = command, env


def say(host, channel):
    key = uuid4().hex
    run = host.ok("POST", "/messages", {"id": key, "channel": channel, "actor": key, "text": QUESTION})["run"]
    return {"run": run, "thread": f"/messages?channel={channel}&thread={key}"}


def outcome(host, asked):
    return eventually(lambda: host.ok("GET", f"/runs/{asked['run']}")["outcome"])


def answers(host, asked):
    return sum(FACT in message["text"] for message in host.ok("GET", asked["thread"])["items"])


def approve(host, asked):
    [item] = [each for each in host.ok("GET", "/reviews")["items"] if each["run"] == asked["run"]]
    host.ok("POST", f"/reviews/{item['id']}/approve", {"version": item["version"], "remember": True})


def test_a_home_and_a_backup_of_the_last_release_open_with_their_pending_work(host):
    with released(host):
        host.up()
        host.cover("help")
        waiting, approved = say(host, "help"), say(host, "help")
        assert (outcome(host, waiting), outcome(host, approved)) == ("queued", "queued")
        # Separate parts are known only by their heartbeat, which starts a few seconds after them.
        eventually((host.home / "locks" / "heartbeat").exists)
        still_running = subprocess.run(
            [sys.executable, "-m", "murph_site", "runs", "list"],
            env=host.env | {"PYTHONPATH": str(APPS_FOLDER)},
            capture_output=True,
            text=True,
        )
        assert "Stop it" in still_running.stderr
        host.stop()
        # With no worker, a post, outbox events and a run are left to do.
        host.up(["web"])
        approve(host, approved)
        unstarted = say(host, "help")
        host.stop()
        backup = host.run("backup", str(host.root / "old.tar.gz"), check=True).stdout.strip()

    host.up()

    assert len(list((host.home / "backups").glob("murph-*.tar.gz"))) == 1
    assert outcome(host, unstarted) == "queued"
    approve(host, waiting)
    eventually(lambda: answers(host, approved) and answers(host, waiting))
    assert (answers(host, approved), answers(host, waiting)) == (1, 1)
    assert query(host, "SELECT count(*) FROM integrations_failedjob") == 0
    host.stop()

    host.run("restore", backup, "--yes", check=True)
    host.up()

    assert [outcome(host, each) for each in (waiting, approved, unstarted)] == ["queued", "queued", "failed"]
    assert host.ok("GET", f"/runs/{waiting['run']}")["action"]["citations"][0]["document"] == "ci/logs.md"


def test_a_home_of_a_later_version_is_refused(host):
    host.run("runs", "list", check=True)
    later = "('coverage', '9999_later', '2030-01-01') RETURNING id"
    query(host, f"INSERT INTO django_migrations (app, name, applied) VALUES {later}")

    refused = host.run("runs", "list")

    assert (refused.returncode, "A later version of Murph" in refused.stderr) == (1, True)


def query(host, sql):
    url = host.env.get("DATABASE_URL")
    with closing(psycopg.connect(url) if url else sqlite3.connect(host.home / "murph.sqlite3")) as database:
        [(value,)] = database.execute(sql).fetchall()
        database.commit()
    return value
