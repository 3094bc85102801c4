from dataclasses import asdict
from typing import Annotated

import typer

from integrations.errors import MurphError
from murph_site.cli import asking, output
from murph_site.cli.output import AsJson, Yes, tell
from murph_site.cli.startup import BY, start
from murph_site.privacy import erasure

app = typer.Typer()


@app.command()
def erase(
    workspace: Annotated[str, typer.Argument(help="web, slack:TEAM_ID, discord:GUILD_ID or token:NAME.")],
    actor: Annotated[str, typer.Argument(help="Their user id there.")],
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Erase one person's messages, and what Murph made from them."""
    start()
    if not (yes or asking.yes(f"Erase all that {actor} wrote in {workspace}? It cannot be undone.")):
        raise MurphError("Nothing was erased.")
    output.record(counts := asdict(erasure.erase(workspace, actor, by=BY)), as_json)
    if counts.pop("still_on_disk"):
        tell(erasure.STILL_ON_DISK)
    if not any(counts.values()):
        tell("Murph holds nothing from that person. Check the id.")
