import typer

from murph_site.cli.address import Host, Port
from murph_site.cli.output import tell
from murph_site.cli.startup import start as prepare
from murph_site.cli.welcome import announce, show_first_login
from murph_site.runner import control, parts, upgrading

app = typer.Typer()


@app.command()
def start(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Run Murph in the background, and return once it answers."""
    if server := control.running():
        if not server.is_stopping:
            return tell(f"Murph is already running, at {server.url}/admin/")
        tell("Murph is stopping. It starts again once its current work is done.")
        control.stop(server)
    _get_ready()
    control.start(host, port)
    return announce(host, port)


@app.command()
def restart() -> None:
    """Stop Murph, and start it in the background on the same address."""
    last = control.last()
    host, port = (last.host, last.port) if last else ("127.0.0.1", 8000)
    if (server := control.running()) and upgrading.is_due():
        control.stop(server)
    _get_ready()  # A broken configuration must not cost the running server.
    if server := control.running():
        control.stop(server)
    control.start(host, port)
    announce(host, port)


def _get_ready() -> None:
    """Prepares in the foreground, so that errors and downloads are seen and the password stays out of the log."""
    prepare()
    parts.workers()
    show_first_login()
