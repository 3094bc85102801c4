import typer

from integrations.errors import MurphError
from murph_site.cli.startup import start, tell

app = typer.Typer(name="sources", help="Index the team's sources.", no_args_is_help=True)


@app.command()
def sync() -> None:
    """Index every source, and return when done."""
    start()
    sync_all()


def sync_all() -> None:
    from integrations.index import sync as index

    if not (names := list(index.indexed_sources())):
        tell("There is nothing to index. Add a source to config.yaml.")
    statuses = [index.sync(name) for name in names]
    for status in statuses:
        for problem in status.unreadable:
            tell(f"{status.name}: skipped. {problem}")
        tell(f"{status.name}: {status.documents} documents indexed.")
    if errors := [f"{status.name}: {status.error}" for status in statuses if status.error]:
        raise MurphError("\n".join(errors))
