from contextlib import suppress

import typer
from django.conf import settings

from coverage.connections.ingress import listen
from murph_site.cli.address import Host, Port
from murph_site.cli.startup import start
from murph_site.cli.welcome import announce
from murph_site.runner import control, parts, process

app = typer.Typer()


@app.command()
def up(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Run the admin, the API, the worker, the scheduler and the bots in one process."""
    start()
    everything = [parts.web(host, port), *parts.workers(), parts.scheduler, listen]
    with control.recorded(host, port) as note_stopping, process.running(everything) as stop:
        announce(host, port)
        process.wait(stop)
        with suppress(OSError):  # A full disk must not spoil a clean stop.
            note_stopping()


@app.command()
def web(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Serve the admin, the API and Slack's HTTP events. Run any number."""
    start()
    with process.running([parts.web(host, port)]) as stop:
        announce(host, port)
        process.wait(stop)


@app.command()
def worker() -> None:
    """Handle messages and post replies. Run any number."""
    start()
    # With no Redis, nothing from another process can wake this one, so it sweeps for itself.
    process.run([*parts.workers(), *([] if settings.REDIS_URL else [parts.scheduler])])


@app.command()
def scheduler() -> None:
    """Start the periodic tasks. A second one is harmless."""
    start()
    process.run([parts.scheduler])


@app.command()
def ingress() -> None:
    """Hold the connections to Slack and Discord. A second one is harmless."""
    start()
    process.run([listen])
