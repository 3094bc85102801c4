import json
import tarfile
from datetime import timedelta
from pathlib import Path
from unittest.mock import Mock

import pytest
from django.db import DatabaseError
from django.utils import timezone

from coverage.connections import catch_up
from coverage.models import Erasure, Handoff, Message, Reminder, Run, Session
from integrations.errors import MurphError
from integrations.host import config, credentials
from integrations.models import FailedJob
from murph_site.access import tokens
from murph_site.runner import bootstrap, control
from review import briefs
from review.models import SavedAnswer
from review.queue import corrections, desk
from tests.fakes.slack import CHANNEL, WORKSPACE
from tests.support import terminal
from tests.support.chats import REVIEWER, TEAMMATE, at_work_now
from tests.support.handbook import QUESTION
from tests.support.host import eventually


@pytest.fixture
def backup(tmp_path):
    return lambda *options: Path(terminal.ok("backup", tmp_path, *options).strip())


def test_a_restore_brings_back_runs_the_index_and_files(murph, model, backup):
    murph.cover()
    run = murph.ask(QUESTION)
    made, written = backup(), config.path().read_text()
    murph.ask(QUESTION)
    config.path().write_text("broken: [")
    credentials.path().unlink()

    terminal.ok("restore", made, "--yes")

    assert list(Run.objects.all()) == [run]
    assert config.path().read_text() == written
    assert made.stat().st_mode & 0o777 == credentials.path().stat().st_mode & 0o777 == 0o600
    assert murph.say(QUESTION)["reason"] == "Murph is paused."
    terminal.ok("sessions", "resume")
    assert murph.ask(QUESTION).action.citations[0].document == "ci/logs.md"


@pytest.mark.parametrize("drafted", [False, True])
def test_work_that_was_finished_after_the_backup_is_not_posted_twice(murph, slack, backup, drafted):
    murph.cover(CHANNEL, WORKSPACE, profile="grounded")
    slack.mention(murph.http, QUESTION)
    if drafted:
        murph.work(Run)
    made = backup()
    murph.settle()

    terminal.ok("restore", made, "--yes")
    terminal.ok("sessions", "resume")
    murph.settle()

    assert len(slack.posts("45 days")) == len(slack.posts()) == 1
    assert Run.objects.get().outcome == ("sent" if drafted else "failed")


def go_back(murph, made):
    terminal.ok("restore", made, "--yes")
    terminal.ok("sessions", "resume")
    murph.settle()


def test_catching_up_after_a_restore_says_nothing_twice_and_answers_what_is_new(murph, platform, backup):
    platform.cover(profile="grounded")
    made = backup()
    answered = platform.ask(QUESTION).thread.key
    waiting = platform.ask("Production is down, we have an outage. What do I do?", actor=TEAMMATE).thread.key
    new = platform.write(QUESTION, actor="504")[platform.key]

    terminal.ok("restore", made, "--yes")
    for command in ("pause", "resume"):
        terminal.ok("sessions", command)
        catch_up.schedule(at_once=[platform.workspace])
        murph.settle()

    assert [len(platform.said(thread)) for thread in (answered, waiting, new)] == [1, 1, 1]
    outcomes = dict(Run.objects.values_list("thread__key", "outcome"))
    assert outcomes == {answered: "abstained", waiting: "failed", new: "sent"}


def test_a_draft_that_was_sent_after_the_backup_is_not_sent_again(murph, platform, backup):
    platform.cover()
    run = platform.ask(QUESTION)
    made = backup()
    murph.decide(murph.review(run))
    murph.settle()

    go_back(murph, made)
    murph.decide(murph.review(run))
    murph.settle()

    assert sum("45 days" in text for text in platform.said(run.thread.key)) == 1


@pytest.mark.parametrize("since", ["sent", "not sent", "unknown"])
def test_a_restore_repeats_no_reminder_and_no_brief(murph, in_slack, backup, since):
    session = in_slack.cover(profile="yolo", away_actor=TEAMMATE)
    run = in_slack.ask("Remind me in 2 hours to water the ferns")
    Reminder.objects.update(at=(due := timezone.now() - timedelta(minutes=1)), due_at=due)
    Session.objects.filter(pk=session).update(ends_at=timezone.now())
    made = backup()
    if since != "not sent":
        briefs.announce_ended()
        murph.settle()
    if since == "unknown":
        Run.objects.all().delete()
        Session.objects.all().delete()

    go_back(murph, made)
    briefs.announce_ended()
    murph.settle()

    assert sum("Here is the reminder" in text for text in in_slack.said(run.thread.key)) == 1
    assert len(in_slack.posts_to(TEAMMATE)) == 1
    assert FailedJob.objects.count() == (1 if since == "unknown" else 0)


@pytest.mark.parametrize("moved_on", [False, True])
def test_a_restore_asks_no_teammate_twice(murph, in_slack, backup, moved_on):
    def move_on():
        Handoff.objects.exclude(due_at=None).update(due_at=timezone.now())
        murph.settle()

    for actor in ("U1", "U2"):
        murph.ok("POST", "/teammates", {"workspace": WORKSPACE, "actor": actor, "hours": at_work_now()})
    in_slack.cover()
    in_slack.ask("Who won the table tennis final?")
    made = backup()
    if moved_on:
        move_on()

    go_back(murph, made)
    move_on()

    assert [len(in_slack.posts_to(actor)) for actor in ("U1", "U2")] == [1, 1]


def test_a_session_that_was_stopped_stays_stopped(murph, backup):
    session = murph.cover()
    made = backup()
    murph.ok("POST", f"/sessions/{session}/stop")

    go_back(murph, made)

    assert Session.objects.get().status == "stopped"


@pytest.mark.parametrize("database_lost", [False, True])
def test_a_restore_does_not_undo_an_erasure(murph, backup, database_lost):
    murph.say("My locker code is 4417.", actor="ana", mention=False)
    murph.say("Good morning.", actor="ben", mention=False)
    made = backup()
    terminal.ok("erase", "web", "ana", "--yes")
    if database_lost:
        Erasure.objects.all().delete()

    go_back(murph, made)

    assert [message.text for message in Message.objects.all()] == ["", "Good morning."]
    assert Erasure.objects.get().due_at is None


def test_an_approval_that_was_undone_after_the_backup_is_not_carried_out(murph, backup):
    murph.cover()
    run = murph.ask(QUESTION)
    action = run.action
    desk.place(action.pk, desk.Order.APPROVE, by="ann", seen_version=action.version, text=action.text)
    made = backup()
    desk.undo(action.pk, by="ann")

    terminal.ok("restore", made, "--yes")
    terminal.ok("sessions", "resume")
    murph.settle()

    assert murph.replies(run) == [] and murph.review(run)


def test_a_restore_that_fails_midway_does_not_start_murph_unpaused(murph, backup, monkeypatch):
    made, started = backup(), []
    servers = [control.Server(1, "here", "127.0.0.1", 1, 0, background=True)]
    monkeypatch.setattr(control, "running", lambda: servers[0] if servers else None)
    monkeypatch.setattr(control, "stop", servers.remove)
    monkeypatch.setattr(control, "start", lambda *address: started.append(address))
    monkeypatch.setattr(bootstrap, "migrate", Mock(side_effect=MurphError("The disk failed.")))

    assert "The disk failed." in terminal.refusal("restore", made, "--yes")
    assert not servers and not started


def test_a_revoked_token_stays_revoked(murph, backup):
    made = backup()
    tokens.revoke("tests", by="tests")

    terminal.ok("restore", made, "--yes")

    assert murph.call("GET", "/runs").status_code == 401


@pytest.mark.parametrize(
    "damage", [lambda whole: whole[:-6], lambda whole: b"text", lambda whole: whole[:-8] + b"\0" * 8]
)
def test_a_damaged_archive_changes_nothing(murph, backup, damage):
    (made := backup()).write_bytes(damage(made.read_bytes()))
    session = murph.cover()

    assert "not a whole backup" in terminal.refusal("restore", made, "--yes")
    assert murph.ok("GET", "/sessions")["items"][0]["id"] == session


def test_credentials_can_be_left_out(murph, model, backup):
    with tarfile.open(backup("--no-credentials")) as archive:
        names = archive.getnames()

    assert "home/config.yaml" in names
    assert not {"home/.credentials", "home/.secret-key"}.intersection(names)


def test_a_background_murph_is_backed_up_restored_logged_and_stopped(host):
    host.callback(host.run, "stop", "--force")
    token = host.run("token", "create", "tests", "--scope", "all", check=True).stdout.strip()
    host.http.headers["Authorization"] = f"Bearer {token}"
    started = host.run("start", "--port", str(host.port), check=True)
    host.cover()
    message = {"id": "1", "channel": "help", "actor": "ana", "text": QUESTION}
    run = host.ok("POST", "/messages", message)["run"]
    eventually(lambda: host.ok("GET", f"/runs/{run}")["outcome"])
    made = host.run("backup", check=True).stdout.strip()
    host.ok("POST", "/messages", message | {"id": "2"})

    host.run("restore", made, "--yes", check=True)

    assert [each["id"] for each in host.ok("GET", "/runs")["items"]] == [run]
    assert json.loads(host.run("status", "--json", check=True).stdout)["state"] == "paused"
    assert f"run={run}" in host.run("logs", "--run", str(run), check=True).stdout
    password = started.stderr.split("password ")[1].split()[0]
    assert all(password not in path.read_text() for path in (host.home / "logs").iterdir())
    host.run("stop", check=True)
    assert host.run("status").returncode == 3


def test_a_damaged_database_is_restored_over(host):
    host.env.pop("DATABASE_URL", None)
    made = host.run("backup", check=True).stdout.strip()
    (host.home / "murph.sqlite3").write_bytes(b"not a database" * 500)
    (host.home / "config.yaml").write_text("# Written since the backup\n")

    said = host.run("restore", made, "--yes", check=True).stderr

    with tarfile.open(said.split("is in ")[1].split()[0]) as replaced:
        assert b"Written since" in replaced.extractfile("home/config.yaml").read()
    assert "restored" in host.run("audit", "export", check=True).stdout


@pytest.mark.parametrize("lost", [False, True], ids=["replaced", "lost"])
def test_a_card_from_after_the_backup_approves_no_other_draft(murph, in_slack, backup, monkeypatch, lost):
    in_slack.link(REVIEWER, "reply reviewer")
    murph.configure(review_cards={WORKSPACE: "direct"})
    in_slack.cover()
    before = backup()
    undone = in_slack.ask(QUESTION)
    [card] = in_slack.posts_to(REVIEWER)
    if lost:
        monkeypatch.setattr("murph_site.restore.numbering._last", Mock(side_effect=[DatabaseError, 0, 0]))

    go_back(murph, before)
    new = in_slack.ask("Where do visitors park?")
    in_slack.click(card, "Approve", REVIEWER)
    murph.settle()

    assert new.pk > undone.pk
    assert murph.review(new)


def test_a_reply_that_was_retracted_after_the_backup_is_not_made_again(murph, in_slack, backup):
    in_slack.cover(profile="grounded")
    older = in_slack.ask(QUESTION)
    corrections.amend(older.action.pk, older.action.text, by="tests", seen_revision=1, remember=True)
    before = backup()
    newer = in_slack.ask("Where do visitors park?")
    for run in (older, newer):
        corrections.retract(run.action.pk, by="tests", seen_revision=1)
    murph.settle()

    go_back(murph, before)
    catch_up.schedule(at_once=[WORKSPACE])
    murph.settle()

    assert in_slack.fake.posts() == []
    assert Run.objects.get().action.state == "retired" and not SavedAnswer.objects.exists()
