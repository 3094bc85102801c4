from typing import Annotated, Any, Literal

import typer

from coverage.drafting.error_rate import auto_send_notice
from coverage.models import Mode, Schedule, Session
from coverage.policy.profiles import policy_for
from coverage.sessions import sessions
from coverage.sessions.scheduling.times import parse_span
from integrations.errors import NotFound
from murph_site.api.schemas import SessionOut
from murph_site.cli import output
from murph_site.cli.naming import by_name
from murph_site.cli.output import AsJson, Limit, tell
from murph_site.cli.startup import BY, start
from murph_site.setup.coverage import scope

app = typer.Typer(name="sessions", help="Start, stop and pause coverage.", no_args_is_help=True)

Workspace = Annotated[
    str | None, typer.Option(help="Its name, web, slack:TEAM_ID or discord:GUILD_ID. Default: the one that is watched.")
]
Channels = Annotated[list[str] | None, typer.Option("--channel", help="A name or an id. Default: the watched ones.")]
Profile = Annotated[str | None, typer.Option(help="A policy profile. Default: the configured one.")]


@app.command("start")
def start_session(
    when: Annotated[list[str], typer.Argument(help="Such as: for 8h, until 9am tomorrow, friday 18:00 to monday 9:00")],
    workspace: Workspace = None,
    channels: Channels = None,
    profile: Profile = None,
    mode: Annotated[
        Literal["dry_run", "manual_review", "auto_send_low_risk"] | None,
        typer.Option(help="It can only lower the profile's."),
    ] = None,
    away: Annotated[str, typer.Option(help="Who is away.")] = "",
    note: Annotated[str, typer.Option(help="A handover note, which Murph may cite.")] = "",
    as_json: AsJson = False,
) -> None:
    """Cover channels for a while."""
    start()
    window = parse_span(" ".join(when))
    covered = scope(workspace, channels or [], profile)
    session = Session(**covered, starts_at=window.start, ends_at=window.end, mode=mode or "", away=away, handover=note)
    sessions.start(session, by=BY)
    output.record(by_name(_row(session), as_json), as_json)
    if policy_for([session]).mode == Mode.AUTO_SEND_LOW_RISK and (notice := auto_send_notice()):
        tell(notice)
    if sessions.is_paused():
        tell("Murph is paused. Run: murph sessions resume")


@app.command("list")
def list_sessions(
    everything: Annotated[bool, typer.Option("--all", help="Also those that are over.")] = False,
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """Show the sessions that are open or to come."""
    start()
    found = (Session.objects.all() if everything else Session.objects.unended()).select_related("profile")
    rows = [by_name(_row(each), as_json) for each in found[:limit]]
    output.table(rows, as_json, empty="None. Try: murph sessions start for 8h")


@app.command()
def schedules(as_json: AsJson = False) -> None:
    """Show the recurring schedules. `murph setup schedule` adds or changes one."""
    start()
    rows = Schedule.objects.values("name", "when", "workspace", "channels", "enabled", "error")
    output.table([by_name(row, as_json) for row in rows], as_json)


@app.command()
def stop(session: int) -> None:
    """End a session now. Its drafts can still be approved."""
    start()
    if not (found := Session.objects.filter(pk=session).first()):
        raise NotFound(f"There is no session {session}.")
    sessions.stop(found, by=BY)
    tell(f"{found} is {found.status}.")


@app.command()
def pause() -> None:
    """Stop all runs and posts, until you resume."""
    start(checked=False)
    sessions.pause(by=BY)
    tell("Murph is paused.")


@app.command()
def resume() -> None:
    """Undo a pause."""
    start()
    sessions.resume(by=BY)
    tell("Murph is no longer paused.")


def _row(session: Session) -> dict[str, Any]:
    shown = {"id", "status", "workspace", "channels", "profile", "mode", "away", "starts_at", "ends_at"}
    return SessionOut.from_orm(session).model_dump(include=shown)
