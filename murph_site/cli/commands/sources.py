import os
from typing import Annotated

import typer

from integrations.index import status
from murph_site.api.schemas import SourceOut
from murph_site.cli import output
from murph_site.cli.indexing import sync_all, sync_named
from murph_site.cli.output import AsJson
from murph_site.cli.startup import BY, start
from murph_site.monitoring import heartbeat
from murph_site.setup import sources

app = typer.Typer(name="sources", help="Index and test sources. `murph setup sources` adds one.", no_args_is_help=True)


@app.command("list")
def list_sources(as_json: AsJson = False) -> None:
    """Show how each source is doing."""
    start()
    rows = [SourceOut.from_orm(source).model_dump(exclude={"unreadable"}) for source in sources.statuses()]
    output.table(rows, as_json, empty="There are none. Run: murph setup sources")


@app.command()
def sync(names: Annotated[list[str] | None, typer.Argument(help="Default: all.")] = None) -> None:
    """Index sources, and return when done."""
    start()
    if heartbeat.is_recent():
        os.nice(10)  # It would take every core from the running server's questions.
    if names:
        sync_named(names)
    else:
        sync_all()


@app.command()
def test(name: str) -> None:
    """Test a source's connection."""
    start()
    print(output.harmless(status.test_connection(name)))


@app.command()
def remove(name: str) -> None:
    """Remove a source, and its part of the index."""
    start(checked=False)
    sources.remove(name, by=BY)
