"""An incident, a lost device or a security report goes to whoever is on call, at any hour."""

from django.utils import timezone

from coverage.chat import notes
from coverage.chat.links import admin_link
from coverage.delivery import delivery
from coverage.intake import platform_state
from coverage.models import Action, Gate, Mode, Post, Run, Session
from coverage.policy.profiles import policy_for
from coverage.sessions import sessions
from coverage.teammates import choosing, hours
from integrations.channels.base import Link


def contacts(session: Session) -> list[str]:
    """Whoever the rota has on call now. If that is nobody whom Murph knows, the session's own contact."""
    on_call = hours.on_call_at(session.rota, session.workspace, timezone.now()) if session.rota else []
    return [each.actor for each in on_call] or ([session.urgent_contact] if session.urgent_contact else [])


def alert(run: Run) -> bool:
    """Once for a thread. Returns whether anyone is told. They may not be in the channel, so it quotes nothing."""
    channel = run.thread.channel
    covering = sessions.covering(channel.workspace, channel.key) or [run.session]
    if run.gate in notes.SETTLED and run.gate != Gate.OFF_TOPIC:
        return False
    if not (people := {actor for session in covering for actor in contacts(session)}):
        return False
    if policy_for([run.session, *covering]).mode == Mode.DRY_RUN or not choosing.case_of(run).urgent:
        return False
    links = [Link("Open the question", platform_state.link(run.message))]
    if draft := Action.objects.filter(run=run, state=Action.State.QUEUED).first():
        links.append(admin_link("Review it", "admin:coverage_run_change", draft.run_id))
    text = "You are the urgent contact, and a message looks like an incident, a lost device or a security report."
    posts: list[Post] = [
        delivery.post_note(
            delivery.direct(channel.workspace, actor), text, links=links, once=f"incident:{run.thread_id}"
        )
        for actor in sorted(people)
    ]
    return any(not post.error for post in posts)
