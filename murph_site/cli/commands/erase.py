from dataclasses import asdict
from typing import Annotated

import typer

from integrations.channels import names
from integrations.errors import MurphError
from murph_site.cli import asking, output
from murph_site.cli.output import AsJson, Yes, tell
from murph_site.cli.startup import BY, start
from murph_site.privacy import erasure

app = typer.Typer()


@app.command()
def erase(
    workspace: Annotated[str, typer.Argument(help="Its name, web, slack:TEAM_ID, discord:GUILD_ID or token:NAME.")],
    actor: Annotated[str, typer.Argument(help="Their name or user id there.")],
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Erase one person's messages, and what Murph made from them."""
    start()
    workspace = names.resolve("", names.Kind.WORKSPACE, workspace)
    actor = names.resolve(workspace, names.Kind.PERSON, actor)
    whose = f"{names.label(workspace, names.Kind.PERSON, actor)} wrote in {names.workspace(workspace)}"
    if not (yes or asking.yes(f"Erase all that {whose}? It cannot be undone.")):
        raise MurphError("Nothing was erased.")
    output.record(counts := asdict(erasure.erase(workspace, actor, by=BY)), as_json)
    if counts.pop("still_on_disk"):
        tell(erasure.STILL_ON_DISK)
    if not any(counts.values()):
        tell("Murph holds nothing from that person. Check the id.")
