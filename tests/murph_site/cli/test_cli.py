import re
import subprocess
import sys
from importlib import import_module
from pkgutil import iter_modules

import pytest
import typer
from django.contrib.auth.models import User
from rich.console import Console

from coverage.grounding import rereading
from coverage.models import Action
from integrations.host import config, credentials
from murph_site import APPS_FOLDER
from murph_site.cli import COMMANDS, commands, load, output, welcome
from tests.support import terminal
from tests.support.handbook import FACT, QUESTION


def test_help_loads_nothing_heavy():
    probe = "import sys, murph_site.cli as c; c.app(['--help'], standalone_mode=False); print(*sys.modules)"

    loaded = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout.split()

    assert {"django", "pydantic", "celery", "numpy", "rich", "ruamel.yaml"}.isdisjoint(loaded)


def test_the_manual_lists_every_command():
    manual = (APPS_FOLDER / "docs/cli.md").read_text()

    for name in (name for names in COMMANDS.values() for name in names):
        command = load(name)
        rows = " ".join(line for line in manual.splitlines() if re.match(rf"\|.*`murph {name}\b", line))
        assert [word for word in [name, *getattr(command, "commands", ())] if word not in rows] == []


def test_the_help_lists_every_command_of_every_module():
    for module in iter_modules(commands.__path__):
        holder = typer.Typer()
        holder.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
        assert set(typer.main.get_group(holder).commands) == set(COMMANDS[module.name])


def test_the_version_is_the_newest_in_the_changelog():
    newest = re.search(r"^## (\S+)", (APPS_FOLDER / "CHANGELOG.md").read_text(), re.MULTILINE)[1]

    assert terminal.ok("--version") == f"murph {newest}\n"


def test_the_shell_completes_commands(host):
    host.env |= {"_MURPH_COMPLETE": "complete_bash", "COMP_WORDS": "murph review ap", "COMP_CWORD": "2"}

    assert host.run().stdout.split() == ["approve"]


def test_no_text_in_a_shown_thread_passes_for_a_speaker(murph, monkeypatch):
    monkeypatch.setattr(output, "console", lambda: Console(width=60, markup=False))
    terminal.ok("sessions", "start", "for", "2h", "--workspace", "web", "--channel", "help")
    text = f"{QUESTION}\nOne\n{'Two'.ljust(70)}Three"
    run = murph.ask(text, actor="asker\nother")

    lines = terminal.ok("review", "show", run.action.pk).partition("\nthread")[2].splitlines()

    margin = len("thread") + lines[0].index("asker other")
    assert [line.index(line.strip()) - margin for line in lines if line.strip() in ("One", "Two", "Three")] == [4] * 3
    assert terminal.data("review", "show", run.action.pk)["thread"][0]["text"] == text


def test_a_reply_that_is_not_utf_8_is_refused_whole(murph):
    murph.cover()
    run = murph.ask(QUESTION)

    assert "not UTF-8" in terminal.refusal("review", "approve", run.action.pk, "--version", 1, "--text", "caf\udce9")
    assert "not UTF-8" in terminal.refusal("review", "answer", run.pk, "caf\udce9")
    assert len(terminal.data("review", "list")) == 1


def test_a_reply_is_reviewed_from_the_terminal(murph):
    session = terminal.data("sessions", "start", "for", "2h", "--workspace", "web", "--channel", "help")
    run = murph.ask(QUESTION)
    [item] = terminal.data("review", "list")

    assert FACT in terminal.run("review", "approve", item["id"], typed="n\n").stdout
    assert "changed since" in terminal.refusal("review", "approve", item["id"], "--version", item["version"] + 1)
    terminal.ok("review", "approve", item["id"], "--text", "Six weeks or so.", typed="y\n")
    murph.settle()

    assert murph.replies(run) == ["Six weeks or so."]
    assert terminal.data("runs", "show", run.pk)["action"]["state"] == "sent"
    assert [each["id"] for each in terminal.data("runs", "list", "--search", "LOGS", "--since", "1h")] == [run.pk]
    assert terminal.data("runs", "list", "--outcome", "failed") == []
    terminal.ok("sessions", "stop", session["id"])
    assert terminal.data("sessions", "list") == []


def test_the_terminal_says_that_a_draft_is_stale_before_it_asks(murph):
    murph.cover()
    item = murph.review(murph.ask(QUESTION))
    (murph.folder / "ci/logs.md").unlink()
    rereading.reread(Action.objects.get(), strict=False)

    assert "is gone" in terminal.run("review", "approve", item["id"], typed="n\n").stdout
    terminal.ok("review", "retire", item["id"], typed="y\n")
    assert Action.objects.get().state == "retired"


def test_an_answer_during_a_pause_is_not_said_to_be_on_its_way(murph):
    murph.cover()
    run = murph.ask("Who won the office table tennis final?")
    terminal.ok("sessions", "pause")

    assert "paused" in terminal.run("review", "answer", run.pk, "Kim did.").stderr


@pytest.mark.parametrize(("host", "shown"), [("::", "[::1]"), ("0.0.0.0", "127.0.0.1")])
def test_a_starting_server_gives_an_address_that_opens(murph, capsys, host, shown):
    welcome.announce(host, 8000)

    assert f"http://{shown}:8000/admin/" in capsys.readouterr().err


def test_chat_text_cannot_drive_the_terminal(murph):
    murph.say("[bold red]hi[/x] \x1b]0;title\x07 :smile:")

    shown = terminal.ok("runs", "skipped")

    assert "[bold red]hi[/x] \ufffd]0;title\ufffd :smile:" in shown
    assert "No session covers this channel." in shown


def test_a_profile_is_exported_changed_tried_and_used(murph, tmp_path):
    (file := tmp_path / "p.yaml").write_text(
        terminal.ok("policy", "show", "default").replace("manual_review", "dry_run")
    )

    terminal.ok("policy", "import", file, "--name", "quiet")
    terminal.ok("policy", "use", "quiet")

    assert [row["name"] for row in terminal.data("policy", "list") if row["in_use"]] == ["quiet"]
    assert [terminal.data("policy", "try", name, QUESTION)["outcome"] for name in ("quiet", "default")] == [
        "abstained",
        "queued",
    ]


def test_credentials_work_on_a_broken_configuration_and_are_never_shown():
    config.path().write_text("model: {provider: anthropic}\n")
    credentials.path().touch(0o600)
    credentials.path().write_text("# Rotated in May\nGITHUB_TOKEN=old\n")

    done = terminal.run("credentials", "set", "slack_bot_token", typed='"xoxb-new"\n')
    terminal.ok("credentials", "remove", "GITHUB_TOKEN")

    assert "Still to do" in done.stderr
    assert credentials.stored() == {"SLACK_BOT_TOKEN": "xoxb-new"}
    assert "xoxb" not in terminal.ok("credentials", "list") + done.output


def test_users_are_added_given_roles_and_locked_out():
    password = terminal.ok("users", "add", "ana", "--role", "reply-reviewer").strip()
    ana = User.objects.get()
    assert ana.check_password(password) and ana.has_perm("review.decide_queuedreply")

    terminal.ok("users", "roles", "ana", "--role", "auditor", "--role", "admin")
    terminal.ok("users", "add", "root", "--role", "admin")
    terminal.ok("users", "disable", "ana")

    row, _ = terminal.data("users", "list")
    assert (row["roles"], row["enabled"]) == (["admin", "auditor"], False)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["users", "add", "ana", "--role", "auditer"], "Did you mean 'auditor'?"),
        (["users", "add", "ana", "--role", "auditor", "--password-stdin"], "too short"),
        (["users", "password", "nobody"], "no user named"),
        (["runs", "show", "99999999999999999999999"], "no run"),
        (["runs", "list", "--since", "lately"], "is not a time"),
        (["review", "show", "7"], "No draft 7"),
        (["sessions", "start", "for", "2h"], "Which workspace"),
        (["sources", "sync", "nothing"], "no indexed source"),
        (["config", "set", "model.timeout", "soon"], "model.timeout"),
        (["open"], "murph start"),
    ],
)
def test_a_mistake_is_named(words, cause):
    assert cause in terminal.refusal(*words, typed="abc\n")
    assert not User.objects.exists()
