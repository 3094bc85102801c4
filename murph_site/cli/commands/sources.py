from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from integrations.errors import MurphError
from murph_site.cli import output
from murph_site.cli.output import AsJson
from murph_site.cli.startup import BY, start, tell

if TYPE_CHECKING:
    from integrations.models import SourceStatus

app = typer.Typer(name="sources", help="Index and test sources. `murph setup sources` adds one.", no_args_is_help=True)


@app.command("list")
def list_sources(as_json: AsJson = False) -> None:
    """Show how each source is doing."""
    start()
    from murph_site.api.routes.sources import SourceOut, statuses

    rows = [SourceOut.from_orm(source).model_dump(exclude={"unreadable"}) for source in statuses()]
    output.table(rows, as_json, empty="There are none. Run: murph setup sources")


@app.command()
def sync(names: Annotated[list[str] | None, typer.Argument(help="Default: all.")] = None) -> None:
    """Index sources, and return when done."""
    start()
    if names:
        sync_named(names)
    else:
        sync_all()


@app.command()
def test(name: str) -> None:
    """Test a source's connection."""
    start()
    from integrations.index import status

    print(output.harmless(status.test_connection(name)))


@app.command()
def remove(name: str) -> None:
    """Remove a source, and its part of the index."""
    start(checked=False)
    from murph_site.setup import sources

    sources.remove(name, by=BY)


def sync_all() -> None:
    from integrations.index import sync as index

    index.follow_config()
    if not (names := list(index.indexed_sources())):
        tell("There is nothing to index. Run: murph setup sources")
    sync_named(names)


def sync_named(names: Sequence[str]) -> None:
    statuses = [_sync(name) for name in names]
    if errors := [f"{status.name}: {status.error}" for status in statuses if status.error]:
        raise MurphError("\n".join(errors))


def _sync(name: str) -> "SourceStatus":
    from integrations.index import sync as index

    with output.progress(name) as advance:
        status = index.sync(name, advance)
    for problem in status.unreadable:
        tell(output.harmless(f"{name}: skipped. {problem}"))
    tell(f"{name}: {status.documents} documents indexed.")
    return status
