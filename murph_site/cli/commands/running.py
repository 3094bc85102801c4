"""The commands that stop or look at a running Murph. They work however broken its settings are."""

import json
import webbrowser
from collections import deque
from typing import Annotated, Literal

import typer

from integrations.errors import MurphError
from integrations.host import config
from murph_site.cli import output
from murph_site.cli.output import AsJson, tell
from murph_site.monitoring import logs as log
from murph_site.monitoring.logs import Entry
from murph_site.runner import control

app = typer.Typer()

NOT_RUNNING = "Murph is not running. Start it with `murph start`."
LEVELS = ("debug", "info", "warning", "error", "critical")


@app.command()
def stop(force: Annotated[bool, typer.Option("--force", help="Do not wait for its current work.")] = False) -> None:
    """Stop Murph once it has finished its current work."""
    if server := control.running():
        control.stop(server, force=force)
    tell("Murph has stopped." if server else "Murph was not running.")


@app.command()
def logs(
    lines: Annotated[int, typer.Option("--lines", "-n", min=0, help="How many of the last lines to show.")] = 50,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep printing new lines.")] = False,
    run: Annotated[int | None, typer.Option(help="Only the lines of this run.")] = None,
    level: Annotated[Literal["info", "warning", "error"], typer.Option(help="The least level to show.")] = "info",
    as_json: AsJson = False,
) -> None:
    """Show the log of `murph up` or `murph start`."""

    def wanted(entry: Entry) -> bool:
        return run in (None, entry.get("run")) and entry["level"] in LEVELS[LEVELS.index(level) :]

    def show(entry: Entry) -> None:
        print(json.dumps(entry) if as_json else output.harmless(log.as_text(entry)), flush=True)

    for entry in deque(filter(wanted, log.read()), lines):
        show(entry)
    for entry in filter(wanted, log.follow() if follow else ()):
        show(entry)


@app.command("open")
def open_admin() -> None:
    """Open the admin in a browser, and print its address."""
    server = control.running()
    if not (base := config.load().public_url or (server and server.url)):
        raise MurphError(NOT_RUNNING)
    print(url := f"{base}/admin/")
    webbrowser.open(url)
