from typing import Annotated, Any

import typer

from coverage.calendars import feeds
from coverage.models import Teammate
from coverage.teammates import roster, week
from integrations.channels import names
from integrations.errors import MurphError, NotFound
from integrations.runtime import runtime
from murph_site.api.schemas import TeammateOut
from murph_site.cli import output
from murph_site.cli.output import AsJson, tell
from murph_site.cli.startup import BY, start

app = typer.Typer(name="teammates", help="Say who gets what Murph cannot answer, and when.", no_args_is_help=True)

Person = Annotated[str, typer.Argument(help="Their name or id in chat.")]
Workspace = Annotated[str | None, typer.Option(help="Needed if there are several.")]


def _replaces(flag: str, what: str) -> Any:
    return typer.Option(flag, help=f"{what} Repeat for more. They replace the stored ones; give '' for none.")


@app.command("set")
def set_teammate(
    person: Person,
    hours: Annotated[str | None, typer.Option(help=f"Such as: {roster.EXAMPLE}")] = None,
    subjects: Annotated[list[str] | None, _replaces("--subject", "A phrase, or a sensitive topic.")] = None,
    days_off: Annotated[list[str] | None, _replaces("--off", "Dates, such as 24-26 Dec.")] = None,
    calendars: Annotated[list[str] | None, _replaces("--calendar", "One of time off or holidays.")] = None,
    calendar_names: Annotated[list[str] | None, _replaces("--known-as", "A name or email in calendars.")] = None,
    enabled: Annotated[bool | None, typer.Option("--enable/--disable", help="Whether they get questions.")] = None,
    workspace: Workspace = None,
    as_json: AsJson = False,
) -> None:
    """Add a teammate, or change what you give of one."""
    start()
    who = _identify(person, workspace)
    teammate = Teammate.objects.filter(**who).first() or Teammate(**who)
    given = {"hours": hours, "subjects": subjects, "days_off": days_off, "calendar_names": calendar_names}
    for name, value in (given | {"enabled": enabled}).items():
        if value is not None:
            setattr(teammate, name, value)
    chosen = None if calendars is None else [feeds.named(name, *roster.TIME_OFF) for name in calendars if name]
    output.record(TeammateOut.from_orm(roster.save(teammate, by=BY, calendars=chosen)).model_dump(), as_json)


@app.command("list")
def list_teammates(as_json: AsJson = False) -> None:
    """Show the teammates, and who is at work."""
    start()
    shown = None if as_json else {"name", "workspace", "hours", "subjects", "at_work"}
    rows = [TeammateOut.from_orm(each).model_dump(include=shown) for each in Teammate.objects.all()]
    output.table(rows, as_json, empty=f"None. Try: murph teammates set NAME --hours '{roster.EXAMPLE}'")


@app.command()
def remove(person: Person, workspace: Workspace = None) -> None:
    """Remove a teammate. The questions that they hold go on to others."""
    start()
    if not (teammate := Teammate.objects.filter(**_identify(person, workspace)).first()):
        raise NotFound(f"{person} is not a teammate.")
    roster.remove(teammate, by=BY)
    tell("Removed.")


@app.command()
def holes(workspace: Workspace = None, as_json: AsJson = False) -> None:
    """Show when, in the next seven days, no teammate is at work."""
    start()
    rows = (row for row in week.rows(_workspace(workspace), week.coming()) if row.kind in week.WITHOUT_PEOPLE)
    spans = sorted((span, row.kind == week.CoverKind.MURPH_ALONE) for row in rows for span in row.spans)
    found = [{"start": span.start, "end": span.end, "murph_covers": covered} for span, covered in spans]
    output.table(found, as_json, empty="Someone is at work all week.")


def _identify(person: str, workspace: str | None) -> dict[str, str]:
    key = _workspace(workspace)
    return {"workspace": key, "actor": names.resolve(key, names.Kind.PERSON, person)}


def _workspace(typed: str | None) -> str:
    if typed:
        return names.resolve("", names.Kind.WORKSPACE, typed)
    known = list(runtime.current().config.watch) or week.workspaces()
    if len(known) != 1:
        raise MurphError(f"Name the workspace with --workspace{': ' + ', '.join(known) if known else ''}.")
    return known[0]
