from datetime import UTC, datetime

import typer

from coverage.models import Session
from coverage.sessions import sessions
from integrations.runtime import configuring
from murph_site.cli import output
from murph_site.cli.output import AsJson
from murph_site.cli.startup import start
from murph_site.monitoring import heartbeat
from murph_site.monitoring import status as now
from murph_site.runner import control

app = typer.Typer()


@app.command()
def status(as_json: AsJson = False) -> None:
    """Show whether Murph runs, what it covers and what waits. Exits 3 if it does not run."""
    start(checked=False)
    server = control.running()
    state = _state(server)
    report = {
        "state": state,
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
    raise typer.Exit(3 if state in ("stopping", "stopped") else 0)


def _state(server: control.Server | None) -> str:
    if server and server.is_stopping:
        return "stopping"
    if not (server or heartbeat.is_recent()):
        return "stopped"
    return "paused" if sessions.is_paused() else "running"
