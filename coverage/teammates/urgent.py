"""An incident, a lost device or a security report goes to whoever is on call, at any hour."""

from datetime import timedelta

from django.utils import timezone

from coverage.chat import notes
from coverage.chat.links import admin_link
from coverage.delivery import delivery
from coverage.intake import platform_state
from coverage.models import Action, Gate, Message, Mode, Post, Run, Session, Thread
from coverage.policy import topics
from coverage.policy.case import Case
from coverage.policy.profiles import policy_for
from coverage.runs.run_policy import is_dry_run
from coverage.sessions import sessions
from coverage.teammates import choosing, hours
from integrations.channels.base import Link
from integrations.db.database import write
from safety.models import Person

INCIDENT = "incident:"
# A contact who has had this many hears of no more messages that are over a limit.
ALERTS_AN_HOUR = 5


def contacts(session: Session) -> list[str]:
    """Whoever the rota has on call now. If that is nobody whom Murph knows, the session's own contact."""
    on_call = hours.on_call_at(session.rota, session.workspace, timezone.now()) if session.rota else []
    return [each.actor for each in on_call] or ([session.urgent_contact] if session.urgent_contact else [])


def alert(run: Run) -> list[Post]:
    """Alert the contacts if the run's question is urgent. Returns the messages that are out or on their way."""
    channel = run.thread.channel
    covering = sessions.covering(channel.workspace, channel.key) or [run.session]
    if run.gate in notes.SETTLED and run.gate != Gate.OFF_TOPIC:
        return []
    if not (people := _contacts_of(covering)):
        return []
    if is_dry_run(run) or not choosing.case_of(run).urgent:
        return []
    links = [Link("Open the question", platform_state.link(run.message))]
    if draft := Action.objects.filter(run=run, state=Action.State.QUEUED).first():
        links.append(admin_link("Review it", "admin:coverage_run_change", draft.run_id))
    return [post for actor in people if not (post := _tell(actor, run.message, links)).error]


def alert_over_limit(message_id: int) -> None:
    """Alert the contacts to an urgent message that a limit kept from a run, unless they have heard enough."""
    if not (message := Message.objects.filter(pk=message_id, deleted=False).select_related("channel").first()):
        return
    workspace, channel = message.channel.workspace, message.channel.key
    covering = sessions.covering(workspace, channel) or sessions.covered(workspace, channel, message.sent_at)
    people = [actor for actor in _contacts_of(covering) if _has_room(actor, message)]
    if not people or policy_for(covering).mode == Mode.DRY_RUN:
        return
    if Person.objects.filter(workspace=workspace, user=message.actor, banned_at__isnull=False).exists():
        return
    if not Case(question=message.text, topics=topics.find(message.text, "").sure).urgent:
        return
    links = [Link("Open the question", platform_state.link(message))]
    with write():
        for actor in people:
            # Under this lock, reports that come at once are counted one by one.
            Thread.objects.select_for_update(no_key=True).get(pk=delivery.direct(workspace, actor).pk)
            if _has_room(actor, message):
                _tell(actor, message, links)


def admit_failure(post_id: int) -> None:
    """Tell the thread if its alert has reached none of the contacts."""
    if not (failed := Post.objects.filter(pk=post_id, once__startswith=INCIDENT).first()):
        return
    if Post.objects.filter(once=failed.once, error="").exists():
        return
    latest = Run.objects.filter(thread=_thread_of(failed.once), message__deleted=False).order_by("pk").last()
    if latest:
        notes.post(notes.on_failed_alert(latest))


def _contacts_of(covering: list[Session]) -> list[str]:
    return sorted({actor for session in covering for actor in contacts(session)})


def _tell(actor: str, message: Message, links: list[Link]) -> Post:
    """Alert a contact, once for a thread. They may not be in the channel, so the alert quotes nothing."""
    text = "You are the urgent contact, and a message looks like an incident, a lost device or a security report."
    direct = delivery.direct(message.channel.workspace, actor)
    return delivery.post_note(direct, text, links=links, once=f"{INCIDENT}{message.thread_id}")


def _thread_of(once: str) -> int:
    return int(once.removeprefix(INCIDENT))


def _has_room(actor: str, message: Message) -> bool:
    """One writer gets one alert an hour, so that their flood leaves room for someone else's report."""
    theirs = delivery.direct(message.channel.workspace, actor).posts
    recent = theirs.filter(once__startswith=INCIDENT, created_at__gt=timezone.now() - timedelta(hours=1))
    threads = [*map(_thread_of, recent.values_list("once", flat=True))]
    return (
        len(threads) < ALERTS_AN_HOUR and not Message.objects.filter(thread__in=threads, actor=message.actor).exists()
    )
