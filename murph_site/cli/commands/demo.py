import json
import logging
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from murph_site import APPS_FOLDER
from murph_site.cli.commands.serve import Port, announce
from murph_site.cli.commands.sources import sync_all
from murph_site.cli.startup import start, tell

app = typer.Typer()

# The demo must never touch a real installation.
LIVE_VARIABLES = ("DATABASE_URL", "REDIS_URL", "SLACK_BOT_TOKEN", "DISCORD_BOT_TOKEN")


@app.command()
def demo(
    folder: Annotated[
        Path | None, typer.Argument(exists=True, file_okay=False, help="Documents to answer from.")
    ] = None,
    exit_early: Annotated[bool, typer.Option("--exit", help="Stop before serving the admin.")] = False,
    port: Port = 8000,
) -> None:
    """Play sample questions through the real loop, in a throw-away home, then serve the admin."""
    with TemporaryDirectory(prefix="murph-demo-") as home:
        os.environ["MURPH_HOME"] = home
        for name in LIVE_VARIABLES:
            os.environ.pop(name, None)
        source = {"kind": "folder", "path": str((folder or APPS_FOLDER / "docs").resolve())}
        Path(home, "config.yaml").write_text(json.dumps({"sources": {"docs": source}}, ensure_ascii=False), "utf-8")
        start()
        # The demo prints each outcome itself.
        logging.getLogger("coverage.runs.outcomes").setLevel(logging.WARNING)
        from murph_site.cli import demo as script
        from murph_site.runner import parts, process

        web = [] if exit_early else [parts.web("127.0.0.1", port)]
        sync_all()
        with process.running([*web, *parts.workers(), parts.scheduler]) as stop:
            script.play(script.questions_about_index() if folder else script.ABOUT_MURPH, stop)
            if web:
                announce("127.0.0.1", port)
                tell("Press Ctrl-C to stop. Nothing is kept.")
                process.wait(stop)
