from typing import Annotated

import typer
from django.db.models import QuerySet

from integrations.jobs import failures
from integrations.models import FailedJob
from murph_site.cli import output
from murph_site.cli.output import AsJson, Limit, tell
from murph_site.cli.startup import BY, start

app = typer.Typer(name="failed", help="See and retry the jobs that ran out of tries.", no_args_is_help=True)


@app.command("list")
def list_failed(limit: Limit = 50, as_json: AsJson = False) -> None:
    """Show the newest failed jobs."""
    start(checked=False)
    output.table(list(FailedJob.objects.values("id", "at", "what", "error")[:limit]), as_json)


@app.command()
def retry(job: Annotated[int | None, typer.Argument(help="Its id. Default: all of them.")] = None) -> None:
    """Try failed jobs again."""
    start()
    chosen: QuerySet[FailedJob] = FailedJob.objects.all() if job is None else failures.numbered(job)
    tell(f"{failures.retry(chosen, by=BY)} will be tried again.")


@app.command()
def dismiss(job: int) -> None:
    """Take a failed job off the list."""
    start(checked=False)
    failures.dismiss(failures.numbered(job), by=BY)
    tell("Dismissed.")
