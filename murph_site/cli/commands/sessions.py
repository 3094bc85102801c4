from typing import Annotated, Any, Literal

import typer
from django.contrib.auth.models import User

from coverage.calendars import feeds
from coverage.drafting.error_rate import auto_send_notice
from coverage.models import Calendar, Mode, Schedule, Session
from coverage.models.sessions import Scope
from coverage.policy.profiles import policy_for
from coverage.sessions import reviewers, sessions
from coverage.sessions.scheduling.schedules import DAYS_OFF
from coverage.sessions.scheduling.schedules import save as save_schedule
from coverage.sessions.scheduling.times import parse_span
from integrations.channels import names
from integrations.errors import NotFound
from murph_site.api.schemas import SessionOut
from murph_site.cli import output
from murph_site.cli.naming import by_name
from murph_site.cli.output import AsJson, Limit, tell
from murph_site.cli.startup import BY, start
from murph_site.setup.coverage import scope

app = typer.Typer(name="sessions", help="Start, stop and pause coverage.", no_args_is_help=True)

CONTACTS = ("urgent_contact", "rota", "reviewers")

Workspace = Annotated[
    str | None, typer.Option(help="Its name, web, slack:TEAM_ID or discord:GUILD_ID. Default: the one that is watched.")
]
Channels = Annotated[list[str] | None, typer.Option("--channel", help="A name or an id. Default: the watched ones.")]
Profile = Annotated[str | None, typer.Option(help="A policy profile. Default: the configured one.")]
UrgentContact = Annotated[str | None, typer.Option(help="Who hears of incidents: a name or an id in chat.")]
Rota = Annotated[str | None, typer.Option(help="An on-call calendar. Whoever it has on call is the urgent contact.")]
Reviewers = Annotated[list[str] | None, typer.Option("--reviewer", help="A username. Repeat for more.")]
AwayPerson = Annotated[str | None, typer.Option(help="Who is away: a name or an id in chat.")]
Mentions = Annotated[
    bool | None, typer.Option("--answer-mentions/--no-answer-mentions", help="Of the person who is away.")
]
Unanswered = Annotated[
    int | None,
    typer.Option(min=0, max=1440, help="Take up a plain question that has had no answer this long. 0: never."),
]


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
    urgent_contact: UrgentContact = None,
    rota: Rota = None,
    usernames: Reviewers = None,
    away_person: AwayPerson = None,
    mentions: Mentions = None,
    unanswered_minutes: Unanswered = None,
    as_json: AsJson = False,
) -> None:
    """Cover channels for a while."""
    start()
    window = parse_span(" ".join(when))
    covered = scope(workspace, channels or [], profile)
    session = Session(**covered, starts_at=window.start, ends_at=window.end, mode=mode or "", away=away, handover=note)
    _set_contacts(session, urgent_contact, rota)
    _set_ways_in(session, away_person, mentions, unanswered_minutes)
    sessions.start(session, by=BY, reviewers=_reviewers(usernames) or [])
    output.record(by_name(_row(session, *CONTACTS), as_json), as_json)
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
    start(checked=False)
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
def contacts(
    session: int,
    urgent_contact: UrgentContact = None,
    rota: Rota = None,
    usernames: Reviewers = None,
    as_json: AsJson = False,
) -> None:
    """Change an open session's urgent contact or reviewers. Give '' for none."""
    start()
    _set_contacts(found := _session(session), urgent_contact, rota)
    sessions.set_contacts(found, by=BY, reviewers=_reviewers(usernames))
    output.record(by_name(_row(found, *CONTACTS), as_json), as_json)


@app.command("edit-schedule")
def edit_schedule(
    name: str,
    urgent_contact: UrgentContact = None,
    rota: Rota = None,
    usernames: Reviewers = None,
    holidays: Annotated[str | None, typer.Option(help="A calendar that gives more days off.")] = None,
    away_person: AwayPerson = None,
    mentions: Mentions = None,
    unanswered_minutes: Unanswered = None,
) -> None:
    """Change a schedule's contacts, calendars or ways in. Give '' for none."""
    start()
    if not (schedule := Schedule.objects.filter(name=name).first()):
        raise NotFound(f"There is no schedule named '{name}'. See: murph sessions schedules")
    _set_contacts(schedule, urgent_contact, rota)
    _set_ways_in(schedule, away_person, mentions, unanswered_minutes)
    if holidays is not None:
        schedule.holidays = feeds.named(holidays, *DAYS_OFF) if holidays else None
    tell(f"{save_schedule(schedule, by=BY, reviewers=_reviewers(usernames))} is changed.")


@app.command()
def stop(session: int) -> None:
    """End a session now. Its drafts can still be approved."""
    start()
    sessions.stop(found := _session(session), by=BY)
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


def _session(session: int) -> Session:
    if not (found := Session.objects.filter(pk=session).first()):
        raise NotFound(f"There is no session {session}.")
    return found


def _set_contacts(covered: Scope, urgent_contact: str | None, rota: str | None) -> None:
    if urgent_contact is not None:
        covered.urgent_contact = _person(covered, urgent_contact)
    if rota is not None:
        covered.rota = feeds.named(rota, Calendar.Kind.ON_CALL) if rota else None


def _set_ways_in(covered: Scope, away_person: str | None, mentions: bool | None, minutes: int | None) -> None:
    if away_person is not None:
        covered.away_actor = _person(covered, away_person)
        covered.away = covered.away or names.stored(covered.workspace, names.Kind.PERSON, covered.away_actor)
    if mentions is not None:
        covered.answers_for_away = mentions
    if minutes is not None:
        covered.unanswered_minutes = minutes or None


def _person(covered: Scope, typed: str) -> str:
    return names.resolve(covered.workspace, names.Kind.PERSON, typed) if typed else ""


def _reviewers(usernames: list[str] | None) -> list[User] | None:
    return None if usernames is None else reviewers.named([name for name in usernames if name])


def _row(session: Session, *more: str) -> dict[str, Any]:
    shown = {"id", "status", "workspace", "channels", "profile", "mode", "away", "starts_at", "ends_at"}
    return SessionOut.from_orm(session).model_dump(include={*shown, *more})
