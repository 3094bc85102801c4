"""`/murph`, with the permissions of the admin's session pages."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from django.utils import timezone

from coverage.chat import accounts, wording
from coverage.drafting.error_rate import auto_send_notice
from coverage.models import Mode, Session
from coverage.policy.profiles import policy_for
from coverage.sessions import sessions
from coverage.sessions.scheduling import outlook
from coverage.sessions.scheduling.times import parse_span
from integrations.channels.base import Answer, Interaction, Personal, Replayable
from integrations.runtime import runtime

HELP = """\
- `/murph start until 9am tomorrow`, or `/murph start for 2h`, covers this channel
- add `+mentions` to have Murph answer mentions of you, or `+questions` for questions that nobody answers in 10 minutes
- `/murph stop` ends the sessions that cover it
- `/murph status` shows its coverage now and next
- `/murph hours weekdays 09:00 to 17:00` makes you a teammate, who gets what Murph cannot answer during those hours
- `/murph subjects Kafka, billing` and `/murph off 24-26 Dec` say what you know, and when you are away
- `/murph team` shows who is at work, and `/murph leave` takes you off the team
- `/murph whoami` shows which Murph account you are linked to"""
UNANSWERED_MINUTES = 10

_MENTIONS = re.compile(r"\+mentions\b", re.IGNORECASE)
_QUESTIONS = re.compile(r"\+questions(?:=(\d{1,4}))?\b", re.IGNORECASE)


def run(command: Interaction, more: Mapping[str, Callable[[Interaction, str], str]]) -> Answer:
    """`more` has further verbs, each of which is also given the words after it."""
    verb, *rest = command.text.split() or ["status"]
    if verb.lower() in more:
        return Answer(more[verb.lower()](command, " ".join(rest)))
    verbs: dict[str, Callable[[Interaction], str]] = {
        "start": partial(_start, when=" ".join(rest)),
        "stop": _stop,
        "status": _status,
        "whoami": _whoami,
    }
    return Answer(verbs[verb.lower()](command) if verb.lower() in verbs else HELP)


def _start(command: Interaction, when: str) -> str:
    user = accounts.permitted(command, "coverage.add_session")
    if not when:
        return HELP
    platform = runtime.current().platform(command.workspace)
    zone = platform.time_zone(command.workspace, command.actor) if isinstance(platform, Personal) else None
    window, questions = parse_span(_QUESTIONS.sub("", _MENTIONS.sub("", when)), zone), _QUESTIONS.search(when)
    if isinstance(platform, Replayable):  # The command works in channels that Murph cannot read.
        platform.read_since(command.workspace, command.channel, timezone.now())
    session = Session(
        workspace=command.workspace,
        channels=[command.channel],
        starts_at=window.start,
        ends_at=window.end,
        away=user.get_full_name() or user.get_username(),
        away_actor=command.actor,
        answers_for_away=bool(_MENTIONS.search(when)),
        unanswered_minutes=int(questions[1] or UNANSWERED_MINUTES) if questions else None,
    )
    sessions.start(session, by=user.get_username())
    mode = policy_for([session]).mode
    notice = auto_send_notice() if mode == Mode.AUTO_SEND_LOW_RISK else ""
    return f"{_describe(command, session)} {mode.label}. {notice}".strip()


def _stop(command: Interaction) -> str:
    user = accounts.permitted(command, "coverage.change_session")
    if not (covering := sessions.covering(command.workspace, command.channel)):
        return "No session covers this channel now."
    for session in covering:
        sessions.stop(session, by=user.get_username())
    others = {channel for session in covering for channel in sessions.channels_of(session)} - {command.channel}
    also = ", in the other channels of the same session too" if others else ""
    return f"Stopped{also}. Drafts can still be reviewed."


def _status(command: Interaction) -> str:
    accounts.permitted(command, "coverage.view_session")
    lines = [
        _describe(command, cover) for cover in outlook.coming(2, workspace=command.workspace, channel=command.channel)
    ]
    paused = ["Murph is paused."] if sessions.is_paused() else []
    return "\n".join(paused + (lines or ["This channel is not covered. Try `/murph start until 9am tomorrow`."]))


def _whoami(command: Interaction) -> str:
    if user := accounts.user_for(command.workspace, command.actor):
        return f"You are {accounts.named(command)}, linked to {user.get_username()}."
    return f"You are not linked to a Murph account. {accounts.how_to_link(command)}"


def _describe(command: Interaction, cover: outlook.Cover | Session) -> str:
    show = partial(wording.local_time, command.workspace, command.actor)
    when = f"until {show(cover.ends_at)}"
    if cover.starts_at > timezone.now():
        when = f"from {show(cover.starts_at)} {when}"
    return f"Murph covers this channel{f' for {cover.away}' if cover.away else ''} {when}."
