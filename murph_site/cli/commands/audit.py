import sys
from typing import Annotated, Literal

import typer
from django.db.models import QuerySet

from integrations.audit.export import lines
from integrations.models import AuditEntry
from murph_site.api.schemas import AuditFilter
from murph_site.cli import output
from murph_site.cli.moments import Since, Until, past
from murph_site.cli.output import AsJson, Limit
from murph_site.cli.startup import start

app = typer.Typer(name="audit", help="Who changed or approved what, and when.", no_args_is_help=True)

By = Annotated[str | None, typer.Option(help="Only this user, token:NAME or cli.")]


@app.command("list")
def list_entries(
    by: By = None, since: Since = None, until: Until = None, limit: Limit = 50, as_json: AsJson = False
) -> None:
    """Show the newest entries."""
    rows = _entries(by, since, until).order_by("-pk").values("at", "by", "verb", "subject", "details")
    output.table(list(rows[:limit]), as_json)


@app.command()
def export(
    format: Annotated[Literal["jsonl", "csv", "md"], typer.Option(help="JSON Lines, CSV or Markdown.")] = "jsonl",
    by: By = None,
    since: Since = None,
    until: Until = None,
) -> None:
    """Print the log, oldest first."""
    entries = _entries(by, since, until)
    sys.stdout.buffer.writelines(line.encode() for line in lines(entries, format))


def _entries(by: str | None, since: str | None, until: str | None) -> QuerySet[AuditEntry]:
    start(checked=False)
    return AuditFilter.model_construct(by=by, since=past(since), until=past(until)).filter(AuditEntry.objects.all())
