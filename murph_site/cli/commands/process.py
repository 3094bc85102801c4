import webbrowser
from collections import deque
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from integrations.errors import MurphError
from murph_site.cli import output
from murph_site.cli.commands.serve import Host, Port, announce, show_first_login
from murph_site.cli.output import AsJson
from murph_site.cli.startup import start as prepare
from murph_site.cli.startup import tell

if TYPE_CHECKING:
    from murph_site.monitoring.logs import Entry

app = typer.Typer()

NOT_RUNNING = "Murph is not running. Start it with `murph start`."
LEVELS = ("debug", "info", "warning", "error", "critical")


@app.command()
def start(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Run Murph in the background, and return once it answers."""
    from murph_site.runner import control

    if server := control.running():
        return tell(f"Murph is already running, at {server.url}/admin/")
    _get_ready()
    control.start(host, port)
    return announce(host, port)


@app.command()
def stop(force: Annotated[bool, typer.Option("--force", help="Do not wait for the work in hand.")] = False) -> None:
    """Stop Murph once it has finished the work in hand."""
    from murph_site.runner import control

    if server := control.running():
        control.stop(server, force=force)
    tell("Murph has stopped." if server else "Murph was not running.")


@app.command()
def restart() -> None:
    """Stop Murph, and start it in the background on the same address."""
    from murph_site.runner import control

    last = control.last()
    host, port = (last.host, last.port) if last else ("127.0.0.1", 8000)
    _get_ready()  # A broken configuration must not cost the running server.
    if server := control.running():
        control.stop(server)
    control.start(host, port)
    announce(host, port)


@app.command()
def status(as_json: AsJson = False) -> None:
    """Show whether Murph runs, what it covers and what waits. Exits 3 if it does not run."""
    prepare(checked=False)
    from coverage.models import Session
    from coverage.sessions import sessions
    from integrations.runtime import configuring
    from murph_site.monitoring import heartbeat
    from murph_site.monitoring import status as now
    from murph_site.runner import control

    server = control.running()
    running = bool(server) or heartbeat.is_recent()
    report = {
        "state": "stopped" if not running else "paused" if sessions.is_paused() else "running",
        "url": server.url if server else None,
        "pid": server.pid if server else None,
        "since": datetime.fromtimestamp(server.started, UTC) if server else None,
        "worker": heartbeat.is_recent(),
        "active_sessions": Session.objects.active().count(),
        "reviews_waiting": now.reviews().size,
        "jobs_due": sum(backlog.size for backlog in now.due_work().values()),
        "config_problem": configuring.problem() or None,
    }
    output.record(report, as_json)
    raise typer.Exit(0 if running else 3)


@app.command()
def logs(
    lines: Annotated[int, typer.Option("--lines", "-n", min=0, help="How many of the last lines to show.")] = 50,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep printing new lines.")] = False,
    run: Annotated[int | None, typer.Option(help="Only the lines of this run.")] = None,
    level: Annotated[Literal["info", "warning", "error"], typer.Option(help="The least level to show.")] = "info",
    as_json: AsJson = False,
) -> None:
    """Show the log of `murph up` or `murph start`."""
    import json

    from murph_site.monitoring import logs as log

    def wanted(entry: "Entry") -> bool:
        return run in (None, entry.get("run")) and entry["level"] in LEVELS[LEVELS.index(level) :]

    def show(entry: "Entry") -> None:
        print(json.dumps(entry) if as_json else output.harmless(log.as_text(entry)), flush=True)

    for entry in deque(filter(wanted, log.read()), lines):
        show(entry)
    for entry in filter(wanted, log.follow() if follow else ()):
        show(entry)


@app.command("open")
def open_admin() -> None:
    """Open the admin in a browser, and print its address."""
    from integrations.host import config
    from murph_site.runner import control

    server = control.running()
    if not (base := config.load().public_url or (server and server.url)):
        raise MurphError(NOT_RUNNING)
    print(url := f"{base}/admin/")
    webbrowser.open(url)


def _get_ready() -> None:
    """Here and not in the background, so that errors and downloads are seen and the password stays out of the log."""
    prepare()
    from murph_site.runner import parts

    parts.workers()
    show_first_login()
