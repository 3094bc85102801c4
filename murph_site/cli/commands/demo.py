import json
import os
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from murph_site import APPS_FOLDER
from murph_site.cli.address import Port
from murph_site.cli.places import source_at

app = typer.Typer()

SOURCE = "docs"
# Of a site: about two minutes' worth.
PAGES = 300
# The demo must never touch a real installation.
LIVE_VARIABLES = ("DATABASE_URL", "REDIS_URL", "SLACK_BOT_TOKEN", "DISCORD_BOT_TOKEN")


@app.command()
def demo(
    place: Annotated[
        str | None, typer.Argument(metavar="[FOLDER|URL]", help="A folder or a docs site to answer from.")
    ] = None,
    ask: Annotated[list[str] | None, typer.Option(help="A question to ask in place of the samples.")] = None,
    exit_early: Annotated[bool, typer.Option("--exit", help="Stop before serving the admin.")] = False,
    port: Port = 8000,
) -> None:
    """Play sample questions through the real loop, in a throw-away home, then serve the admin."""
    source = _source(place or str(APPS_FOLDER / "docs"))
    with TemporaryDirectory(prefix="murph-demo-") as home:
        os.environ["MURPH_HOME"] = home
        for name in LIVE_VARIABLES:
            os.environ.pop(name, None)
        Path(home, "config.yaml").write_text(json.dumps({"sources": {SOURCE: source}}, ensure_ascii=False), "utf-8")
        # Only now, since Django's settings read the home.
        import_module("django").setup()
        from murph_site.cli.demo import run

        run(SOURCE, ask or [], own_documents=bool(place), port=None if exit_early else port)


def _source(place: str) -> dict[str, object]:
    if (source := source_at(place))["kind"] == "website":
        return {**source, "max_pages": PAGES}
    if not (folder := Path(place).expanduser()).is_dir():
        raise typer.BadParameter(f"'{place}' is not a folder, nor an address that starts with https://.")
    return {**source, "path": str(folder.resolve())}
