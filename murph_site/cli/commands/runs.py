from typing import Annotated, Any, Literal

import typer

from coverage.runs import retrying
from coverage.runs.results import Result
from murph_site.api import activity
from murph_site.cli import output
from murph_site.cli.moments import Since, Until, past
from murph_site.cli.naming import by_name
from murph_site.cli.output import AsJson, Limit, tell
from murph_site.cli.startup import BY, start

app = typer.Typer(name="runs", help="See what became of each message, and why.", no_args_is_help=True)

Search = Annotated[str | None, typer.Option(help="Words in the message.")]


@app.command("list")
def list_runs(
    outcome: Literal["sent", "queued", "abstained", "blocked", "failed"] | None = None,
    result: Annotated[Result | None, typer.Option(help="What finally happened, after any review.")] = None,
    channel: Annotated[str | None, typer.Option(help="A channel's name or id.")] = None,
    asker: Annotated[str, typer.Option("--from", help="The asker's id, or part of their name.")] = "",
    session: int | None = None,
    search: Search = None,
    since: Since = None,
    until: Until = None,
    limit: Limit = 20,
    as_json: AsJson = False,
) -> None:
    """Show the newest runs."""
    start(checked=False)
    wanted: dict[str, Any] = {"outcome": outcome, "session": session, "search": search}
    filters = activity.RunFilter.model_construct(**wanted, result=result, since=past(since), until=past(until))
    output.table(activity.runs(filters, limit, asker=asker, channel=channel or ""), as_json)


@app.command()
def show(run: int, as_json: AsJson = False) -> None:
    """Show a run's question, action, citations and events."""
    start(checked=False)
    output.record(by_name(activity.run(run), as_json), as_json)


@app.command()
def skipped(search: Search = None, limit: Limit = 20, as_json: AsJson = False) -> None:
    """Show the newest messages that started no run, each with its reason."""
    start(checked=False)
    output.table(activity.skipped(search or "", limit), as_json)


@app.command()
def retry(run: int) -> None:
    """Try a failed run again."""
    start()
    retrying.retry(run, by=BY)
    tell(f"Run {run} will be tried again.")
