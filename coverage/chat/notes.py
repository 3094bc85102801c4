"""What Murph tells an asker who gets no reply: that there is none, and what happens next."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from coverage.chat import wording
from coverage.delivery import delivery, outgoing
from coverage.intake import addressing
from coverage.models import Action, Gate, Mode, Outcome, Run, Session
from coverage.policy.profiles import policy_for
from coverage.sessions import sessions
from coverage.sessions.scheduling import outlook
from integrations.channels.base import Link

# After these, nobody waits for Murph.
SETTLED = (Gate.SUPERSEDED, Gate.DELETED, Gate.ERASED, Gate.DRY_RUN, Gate.SAFETY_BLOCK, Gate.OFF_TOPIC)
# After these, the reply itself may be there, or Murph was told to be quiet.
UNSPOKEN = (Gate.UNSURE_POST, Gate.PAUSED)
WAITS, UNANSWERED, FAILED = "waits", "unanswered", "failed"


@dataclass(frozen=True)
class Note:
    """Writing one may call the platform, so it is written first and posted later, in the caller's transaction."""

    run: Run
    text: str
    once: str
    links: tuple[Link, ...] = ()

    def post(self) -> None:
        delivery.post_note(self.run.thread, self.text, links=self.links, once=self.once, about=self.run)


def load(run_id: int) -> Run | None:
    return Run.objects.select_related("message", "thread__channel", "session", "action").filter(pk=run_id).first()


def on_outcome(run: Run) -> Note | None:
    """For a run that ended with no reply. A blocked topic reads as no answer does, and so reveals nothing."""
    if run.gate in SETTLED + UNSPOKEN or not may_tell(run) or addressing.teammates_after(run.message).exists():
        return None
    if (kind := _kind(run)) is None or (kind == WAITS and _told_to_wait(run)):
        return None
    with wording.for_writer_of(run.message):
        said = {
            WAITS: _("A person will look at this."),
            UNANSWERED: _("I can't answer this one, so I have left it for the team."),
            FAILED: _("I couldn't work on this just now, so I have left it for the team."),
        }
        text = wording.line(_introduction(run), _unread_files(run), said[kind], _return_time(run))
    return Note(run, text, f"holding:{run.pk}:{kind}")


def may_tell(run: Run) -> bool:
    channel = run.thread.channel
    return are_on([run.session, *sessions.covering(channel.workspace, channel.key)])


def are_on(covering: list[Session]) -> bool:
    policy = policy_for(covering)
    return policy.holding_note and policy.mode != Mode.DRY_RUN


def _kind(run: Run) -> str | None:
    """None where a reviewer or a retry has overtaken the note."""
    action: Action | None = getattr(run, "action", None)
    if action and action.state == Action.State.QUEUED:
        return WAITS
    if run.outcome == Outcome.ABSTAINED:
        return UNANSWERED if not action or action.state in (Action.State.WITHHELD, Action.State.RETIRED) else None
    return FAILED if run.outcome == Outcome.FAILED and not action else None


def _told_to_wait(run: Run) -> bool:
    """Whether Murph's last word in the thread already tells this asker that a person will look."""
    last = run.thread.posts.filter(private_to="", amends=None, error="").order_by("pk").last()
    return bool(last and last.about and last.once.endswith(WAITS) and last.about.message.actor == run.message.actor)


def _introduction(run: Run) -> str:
    return "" if run.thread.messages.filter(from_murph=True).exists() else outgoing.introduction(run.session)


def _unread_files(run: Run) -> str:
    if not (admitted := outgoing.unread_files(run)):
        return ""
    return wording.line(admitted, _("If it holds text, please paste that."))


def _return_time(run: Run) -> str:
    if not (back := outlook.return_time(run.session, run.thread.channel.key)):
        return ""
    words = {"name": run.session.away, "time": _time(run, back)}
    return (
        _("Expect %(name)s back on %(time)s.") if run.session.away else _("Expect the team back on %(time)s.")
    ) % words


def _time(run: Run, moment: datetime) -> str:
    return wording.local_time(run.thread.channel.workspace, run.message.actor, moment)
