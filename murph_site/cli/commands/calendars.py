from typing import Annotated, Any

import typer

from coverage.calendars import feeds
from coverage.models import Calendar
from integrations.errors import MurphError
from murph_site.api.schemas import CalendarOut
from murph_site.cli import output
from murph_site.cli.output import AsJson, tell
from murph_site.cli.startup import BY, start

app = typer.Typer(name="calendars", help="Read time off, holidays and on-call rotas.", no_args_is_help=True)


@app.command("set")
def set_calendar(
    name: str,
    url: Annotated[str, typer.Option(prompt="Its iCalendar address", hide_input=True, help="Asked for if left out.")],
    kind: Annotated[Calendar.Kind | None, typer.Option(help="Needed for a new one.")] = None,
    private_network: Annotated[
        bool, typer.Option("--private-network", help="The address is on your own network.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Add a feed, or change its address."""
    start()
    calendar = Calendar.objects.filter(name=name).first() or Calendar(name=name, kind=kind or "")
    if not calendar.kind:
        raise MurphError(f"Say what it holds with --kind: {', '.join(Calendar.Kind.values)}.")
    if kind not in (None, calendar.kind):
        raise MurphError(f"'{name}' is of the kind {calendar.kind}, which cannot change. Add another calendar.")
    calendar.private_network = private_network
    feeds.try_out(calendar, url)
    output.record(_row(feeds.save(calendar, url, by=BY)), as_json)


@app.command("list")
def list_calendars(as_json: AsJson = False) -> None:
    """Show the feeds, and which are failing."""
    start()
    output.table([*map(_row, Calendar.objects.all())], as_json, empty="None. See: murph calendars set --help")


@app.command()
def refresh(name: str) -> None:
    """Read a feed now."""
    start()
    if (calendar := feeds.refresh_now(feeds.named(name))).error:
        raise MurphError(f"{calendar.error} Murph goes by the last good copy.")
    tell(f"Events in the coming year: {len(calendar.events)}.")


@app.command()
def remove(name: str) -> None:
    """Remove a feed and its address."""
    start()
    feeds.remove(feeds.named(name), by=BY)
    tell("Removed.")


def _row(calendar: Calendar) -> dict[str, Any]:
    return CalendarOut.from_orm(calendar).model_dump()
