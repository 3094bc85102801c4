from pathlib import Path
from typing import Annotated

import typer

from integrations.audit import audit
from murph_site.backup import archive
from murph_site.cli.output import Yes, tell
from murph_site.cli.startup import BY, start
from murph_site.restore import restoring

app = typer.Typer()


@app.command()
def backup(
    target: Annotated[Path | None, typer.Argument(help="A file or folder. Default: backups, in the home.")] = None,
    credentials: Annotated[bool, typer.Option(help="Keep the secrets in it too.")] = True,
) -> None:
    """Save the database and the home's files in one archive, and print its path. Murph may keep running."""
    start(checked=False)
    made = archive.create(target, credentials=credentials)
    audit.record(BY, "backed up", made.name, credentials=credentials)
    print(made)


@app.command()
def restore(source: Annotated[Path, typer.Argument(exists=True, dir_okay=False)], yes: Yes = False) -> None:
    """Go back to a backup. What it replaces is backed up first, and Murph is left paused."""
    # No `start`: the database and the configuration may be what is broken.
    with archive.unpacked(source) as backup:
        if not yes:
            typer.confirm(f"Replace Murph's data with that of {backup.made_at}?", abort=True, err=True)
        replaced = restoring.restore(backup, by=BY)
    tell(f"Restored. What it replaced is in {replaced}")
    tell("Murph is paused. Look through the review queue and `murph failed list`, then: murph sessions resume")
