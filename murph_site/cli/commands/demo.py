import json
import os
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from murph_site import APPS_FOLDER
from murph_site.cli.address import Port

app = typer.Typer()

SOURCE = "docs"
# The demo must never touch a real installation.
LIVE_VARIABLES = ("DATABASE_URL", "REDIS_URL", "SLACK_BOT_TOKEN", "DISCORD_BOT_TOKEN")


@app.command()
def demo(
    folder: Annotated[
        Path | None, typer.Argument(exists=True, file_okay=False, help="Documents to answer from.")
    ] = None,
    ask: Annotated[list[str] | None, typer.Option(help="A question to ask in place of the samples.")] = None,
    exit_early: Annotated[bool, typer.Option("--exit", help="Stop before serving the admin.")] = False,
    port: Port = 8000,
) -> None:
    """Play sample questions through the real loop, in a throw-away home, then serve the admin."""
    with TemporaryDirectory(prefix="murph-demo-") as home:
        os.environ["MURPH_HOME"] = home
        for name in LIVE_VARIABLES:
            os.environ.pop(name, None)
        source = {"kind": "folder", "path": str((folder or APPS_FOLDER / "docs").resolve())}
        Path(home, "config.yaml").write_text(json.dumps({"sources": {SOURCE: source}}, ensure_ascii=False), "utf-8")
        # Only now, since Django's settings read the home.
        import_module("django").setup()
        from murph_site.cli.demo import run

        run(SOURCE, ask or [], own_documents=bool(folder), port=None if exit_early else port)
