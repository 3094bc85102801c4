from typing import Annotated

import typer

from murph_site.cli.startup import start, tell

app = typer.Typer()

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(help="The port to listen on.")]


@app.command()
def up(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Run the admin, the API, the worker, the scheduler and the bots in one process."""
    start()
    from coverage.connections import ingress
    from murph_site.runner import control, parts, process

    everything = [parts.web(host, port), *parts.workers(), parts.scheduler, ingress.listen]
    with control.recorded(host, port), process.running(everything) as stop:
        announce(host, port)
        process.wait(stop)


@app.command()
def web(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Serve the admin, the API and Slack's HTTP events. Run any number."""
    start()
    from murph_site.runner import parts, process

    with process.running([parts.web(host, port)]) as stop:
        announce(host, port)
        process.wait(stop)


@app.command()
def worker() -> None:
    """Handle messages and post replies. Run any number."""
    start()
    from django.conf import settings

    from murph_site.runner import parts, process

    # With no Redis, nothing from another process can wake this one, so it sweeps for itself.
    process.run([*parts.workers(), *([] if settings.REDIS_URL else [parts.scheduler])])


@app.command()
def scheduler() -> None:
    """Start the periodic tasks. A second one is harmless."""
    start()
    from murph_site.runner import parts, process

    process.run([parts.scheduler])


@app.command()
def ingress() -> None:
    """Hold the connections to Slack and Discord. A second one is harmless."""
    start()
    from coverage.connections.ingress import listen
    from murph_site.runner import process

    process.run([listen])


def announce(host: str, port: int) -> None:
    from django.conf import settings

    tell(f"Murph is at {settings.PUBLIC_URL or f'http://{host}:{port}'}/admin/")
    show_first_login()


def show_first_login() -> None:
    from murph_site.runner import bootstrap

    if password := bootstrap.create_first_admin():
        tell(f"Log in as admin with the password {password} (shown only this once).")
