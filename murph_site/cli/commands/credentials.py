import os
import sys
from typing import Annotated

import typer

from integrations.errors import NotFound
from integrations.host import credentials
from integrations.runtime import configuring
from murph_site.cli import output
from murph_site.cli.output import AsJson, tell
from murph_site.cli.startup import BY, start

app = typer.Typer(name="credentials", help="Store secrets. They are never shown again.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="Such as SLACK_BOT_TOKEN.")]


@app.command("list")
def list_credentials(as_json: AsJson = False) -> None:
    """Show which secrets are set, and where."""
    stored = credentials.stored()
    rows = [
        {"name": name, "set_in": "environment" if os.environ.get(name) else ".credentials" if name in stored else None}
        for name in sorted({*credentials.USUAL, *stored})
    ]
    output.table(rows, as_json)


@app.command("set")
def set_credential(name: Name) -> None:
    """Store a secret. It is asked for, or read from standard input, so that it stays out of the shell's history."""
    credentials.clean(name := name.upper(), None)
    _store(name, typer.prompt(name, hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.read())
    tell(f"Stored {name}.")


@app.command()
def remove(name: Name) -> None:
    """Forget a stored secret."""
    if (name := name.upper()) not in credentials.stored():
        raise NotFound(f"{name} is not in {credentials.path()}.")
    _store(name, None)
    tell(f"Removed {name}.")


def _store(name: str, secret: str | None) -> None:
    start(checked=False)
    # Unchecked, since some secrets work only in pairs and are set one at a time.
    configuring.commit(configuring.propose({}, {name: secret}), by=BY)
    if os.environ.get(name):
        tell(f"The variable {name} is set here, and wins over .credentials.")
    if problem := configuring.problem():
        tell(f"Still to do: {problem}")
