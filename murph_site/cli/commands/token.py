from typing import Annotated

import typer

from murph_site.cli.startup import BY, start

app = typer.Typer(name="token", help="Make and revoke API tokens.", no_args_is_help=True)


@app.command()
def create(
    name: str,
    scope: Annotated[list[str], typer.Option(help="all, read, messages, sessions, review or safety. Repeat for more.")],
) -> None:
    """Print a new token. It is shown only this once."""
    start()
    from murph_site import tokens

    print(tokens.create(name, scope, by=BY))


@app.command()
def revoke(name: str) -> None:
    """Revoke a token at once."""
    start()
    from murph_site import tokens

    tokens.revoke(name, by=BY)
