from typing import Annotated

import typer

from murph_site.access import tokens
from murph_site.cli import output
from murph_site.cli.output import AsJson
from murph_site.cli.startup import BY, start
from murph_site.models import Token

app = typer.Typer(name="token", help="Make and revoke API tokens.", no_args_is_help=True)


@app.command()
def create(
    name: str,
    scope: Annotated[list[str], typer.Option(help="Such as all, read, messages or review. Repeat for more.")],
) -> None:
    """Print a new token. It is shown only this once."""
    start(checked=False)
    print(tokens.create(name, scope, by=BY))


@app.command()
def revoke(name: str) -> None:
    """Revoke a token at once."""
    start(checked=False)
    tokens.revoke(name, by=BY)


@app.command("list")
def list_tokens(as_json: AsJson = False) -> None:
    """Show the tokens' names and scopes."""
    start(checked=False)
    output.table(list(Token.objects.order_by("pk").values("name", "scopes", "created_at", "revoked_at")), as_json)
