from dataclasses import asdict
from typing import Annotated

import typer

from murph_site.cli import output
from murph_site.cli.output import AsJson
from murph_site.doctor.examination import examine

app = typer.Typer()

Live = Annotated[
    str, typer.Option(metavar="CHANNEL", help="Instead, post, read, edit and delete a test message in this channel.")
]
To = Annotated[str, typer.Option(metavar="PERSON", help="With --live, who gets the test of a private notice.")]


@app.command()
def doctor(live: Live = "", to: To = "", as_json: AsJson = False) -> None:
    """Test the set-up and its connections, and say how to fix what is wrong. Exits 1 on a fault."""
    if to and not live:
        raise typer.BadParameter("It goes with --live.", param_hint="--to")
    # No `start`: the examination reports a database that does not open.
    findings = list(examine(live, to))
    output.table([asdict(finding) for finding in findings], as_json)
    raise typer.Exit(any(finding.state == "fault" for finding in findings))
