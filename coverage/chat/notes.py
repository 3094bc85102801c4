"""What Murph tells an asker who gets no reply: that there is none, and what happens next."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from coverage.chat import wording
from coverage.delivery import delivery, outgoing, suggestions
from coverage.delivery.suggestions import HOLDING
from coverage.intake import addressing
from coverage.models import Action, Gate, Handoff, Mode, Outcome, Post, Run, Teammate, WayIn
from coverage.policy.profiles import Policy
from coverage.runs.run_policy import policy_of
from coverage.sessions import sessions
from coverage.sessions.scheduling import outlook
from coverage.sessions.web_channel import WORKSPACE, is_playground
from integrations.channels.base import Link

# After these, nobody waits for Murph.
SETTLED = (Gate.SUPERSEDED, Gate.DELETED, Gate.ERASED, Gate.DRY_RUN, Gate.SAFETY_BLOCK, Gate.OFF_TOPIC)
ASKED_FOR_A_PERSON = (Gate.FEEDBACK, Gate.PERSON_WANTED)
WAITS, UNANSWERED, FAILED = "waits", "unanswered", "failed"
# For this long, the word that a person will look also stands for the asker's further questions in the thread.
STILL_STANDS = timedelta(minutes=30)


@dataclass(frozen=True)
class Helper:
    """The teammate who has the question, or with `starts_at` the wait for one."""

    name: str = ""
    taken: bool = False
    starts_at: datetime | None = None

    @classmethod
    def of(cls, handoff: Handoff | None) -> "Helper | None":
        if not handoff or handoff.closed_at:
            return None
        if handoff.teammate:
            return cls.named(handoff.teammate, handoff, taken=handoff.state == Handoff.State.TAKEN)
        return cls(starts_at=handoff.next_start) if handoff.next_start else None

    @classmethod
    def named(cls, teammate: Teammate, handoff: Handoff, *, taken: bool = False) -> "Helper":
        """Who gets a sensitive question would reveal its topic. A platform's bare id tells the asker nothing."""
        readable = teammate.name != teammate.actor or teammate.workspace == WORKSPACE
        return cls(wording.plain(teammate.name) if readable and not handoff.topics else "", taken)


@dataclass(frozen=True)
class Note:
    """Writing one may call the platform, so it is written first and posted later, in the caller's transaction."""

    run: Run
    text: str
    # A run has one note of each name.
    name: str
    links: tuple[Link, ...] = ()


def post(note: Note | None) -> None:
    if note:
        run, once = note.run, f"{HOLDING}{note.run.pk}:{note.name}"
        drawn_from = suggestions.provenance(run) if note.links else delivery.OWN_WORDS
        delivery.post_note(run.thread, note.text, links=note.links, once=once, about=run, provenance=drawn_from)


def load(run_id: int) -> Run | None:
    return Run.objects.select_related("message", "thread__channel", "session", "action").filter(pk=run_id).first()


def on_outcome(run: Run, helper: Helper | None, *, alerts: list[Post]) -> Note | None:
    """The note for a run that ended with no reply. A blocked topic reads as no answer does, and so reveals nothing."""
    # The reply itself may be there, or the pause's end will tell what is true by then.
    if run.gate == Gate.UNSURE_POST or (run.gate == Gate.PAUSED and sessions.is_paused()):
        return None
    if run.gate in SETTLED or not may_tell(run) or addressing.teammates_after(run.message).exists():
        return None
    adds_something = run.suggested or alerts or run.gate == Gate.PERSON_WANTED
    if (kind := _kind(run)) is None or (kind == WAITS and not adds_something and _told_to_wait(run)):
        return None
    with wording.for_writer_of(run.message):
        said = {
            WAITS: _("A person will look at this."),
            UNANSWERED: _("I can't answer this one."),
            FAILED: _("I couldn't work on this just now."),
        }
        urgent = _of_alerts(alerts)
        text = wording.line(
            _introduction(run), _unread_files(run), said[kind], urgent, _next_step(run, helper, queued=kind == WAITS)
        )
        links = suggestions.links(run)
    return Note(run, text, kind, links)


def on_dropped_draft(run: Run, helper: Helper | None) -> Note | None:
    """For a draft that waited, and was rejected or retired."""
    action = Action.objects.filter(run=run, state__in=[Action.State.REJECTED, Action.State.RETIRED]).first()
    waited = (
        run.outcome in (Outcome.QUEUED, Outcome.FAILED) and not Post.objects.filter(action=action, key__gt="").exists()
    )
    if not (action and waited and may_tell(run)) or run.message.deleted:
        return None
    if action.state == Action.State.RETIRED and _made_way(run):
        return None
    if addressing.teammates_after(run.message).exists():
        return None
    with wording.for_writer_of(run.message):
        if action.state == Action.State.REJECTED and run.gate not in ASKED_FOR_A_PERSON:
            text = wording.line(_("A person looked at my draft and did not approve it."), _next_step(run, helper))
        else:
            text = _closed()
    return Note(run, text, "dropped")


def on_closed(run: Run) -> Note | None:
    """The note for an unanswered question that a person closed."""
    if not may_tell(run) or _made_way(run) or addressing.teammates_after(run.message).exists():
        return None
    with wording.for_writer_of(run.message):
        return Note(run, _closed(), "closed")


def on_failed_alert(run: Run) -> Note | None:
    if not may_tell(run):
        return None
    with wording.for_writer_of(run.message):
        text = _("I could not reach the urgent contact. If this is urgent, please contact someone directly.")
    return Note(run, text, "unreached")


def on_handoff(run: Run, helper: Helper | None, name: str) -> Note | None:
    """The note for a change in the run's handoff. With no helper, everyone has been asked."""
    if not may_tell(run):
        return None
    with wording.for_writer_of(run.message):
        nobody = "" if helper else _("Nobody has taken this yet.")
        return Note(run, wording.line(nobody, _next_step(run, helper)), name)


def may_tell(run: Run) -> bool:
    return run.way_in != WayIn.OVERHEARD and are_on(policy_of(run))


def are_on(policy: Policy) -> bool:
    return policy.holding_note and policy.mode != Mode.DRY_RUN


def _kind(run: Run) -> str | None:
    """None where a reviewer or a retry has overtaken the note."""
    action: Action | None = getattr(run, "action", None)
    if action and action.state == Action.State.QUEUED:
        return WAITS
    if run.outcome == Outcome.ABSTAINED:
        return UNANSWERED if not action or action.state in (Action.State.WITHHELD, Action.State.RETIRED) else None
    return FAILED if run.outcome == Outcome.FAILED and not action else None


def _made_way(run: Run) -> bool:
    """Whether a reply to its asker's later message in the thread is out, or may yet come."""
    later = run.thread.runs.filter(pk__gt=run.pk, message__actor=run.message.actor)
    return later.filter(action__state__in=[Action.State.QUEUED, Action.State.RELEASED, Action.State.SENT]).exists()


def _closed() -> str:
    return _("This was closed without a reply from me. If you still need help, mention me and ask for a person.")


def _of_alerts(alerts: list[Post]) -> str:
    if any(each.state == Post.State.SENT for each in alerts):
        return _("I have alerted the urgent contact.")
    return _("I am alerting the urgent contact.") if alerts else ""


def _told_to_wait(run: Run) -> bool:
    """Whether Murph's last word in the thread already tells this asker that a person will look."""
    last = run.thread.posts.filter(private_to="", amends=None, error="").order_by("pk").last()
    if not (last and last.about and last.once.endswith(WAITS)):
        return False
    return last.about.message.actor == run.message.actor and timezone.now() - last.created_at < STILL_STANDS


def _introduction(run: Run) -> str:
    return "" if run.thread.messages.filter(from_murph=True).exists() else outgoing.introduction(run.session)


def _unread_files(run: Run) -> str:
    if not (admitted := outgoing.unread_files(run)):
        return ""
    return wording.line(admitted, _("If it holds text, please paste that."))


def _next_step(run: Run, helper: Helper | None, *, queued: bool = False) -> str:
    if is_playground(run.thread.channel):
        return ""  # Nobody is given a trial question.
    if not helper:
        return wording.line("" if queued else _("I have left it for the team."), _return_time(run))
    if helper.starts_at:
        waits = _("Nobody is free for this now. I will ask the next teammate who starts work, on %(time)s.")
        return waits % {"time": _time(run, helper.starts_at)}
    if not helper.name:
        return _("A teammate has taken this.") if helper.taken else _("I have asked a teammate who is at work now.")
    has_it = _("%(name)s has taken this.") if helper.taken else _("I have asked %(name)s, who is at work now.")
    return has_it % {"name": helper.name}


def _return_time(run: Run) -> str:
    if not (back := outlook.return_time(run.session, run.thread.channel.key)):
        return ""
    words = {"name": run.session.away, "time": _time(run, back)}
    return (
        _("Expect %(name)s back on %(time)s.") if run.session.away else _("Expect the team back on %(time)s.")
    ) % words


def _time(run: Run, moment: datetime) -> str:
    return wording.local_time(run.thread.channel.workspace, run.message.actor, moment)
