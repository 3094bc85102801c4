from dataclasses import asdict

import typer

from murph_site.cli import output
from murph_site.cli.output import AsJson
from murph_site.doctor.examination import examine

app = typer.Typer()


@app.command()
def doctor(as_json: AsJson = False) -> None:
    """Test the set-up and its connections, and say how to mend what is wrong. Exits 1 on a fault."""
    # No `start`: the examination reports a database that does not open.
    findings = list(examine())
    output.table([asdict(finding) for finding in findings], as_json)
    raise typer.Exit(any(finding.state == "fault" for finding in findings))
