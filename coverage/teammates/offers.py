"""The direct message that asks a teammate to take a question. It quotes nothing: the link leads to the words."""

from datetime import datetime

from coverage.chat import accounts, wording
from coverage.chat.links import admin_link
from coverage.delivery import delivery
from coverage.intake import platform_state
from coverage.models import Action, Handoff, Offer, Run, Teammate
from coverage.sessions.reviewers import PERMISSION
from integrations.channels.base import Button, Link

TAKE, DECLINE = "handoff.take", "handoff.decline"


def links_for(run: Run, teammate: Teammate) -> list[Link]:
    """Links to the question, and to its draft for a reviewer. It may call the platform."""
    links = [Link("Open the question", url)] if (url := platform_state.link(run.message)) else []
    draft = Action.objects.filter(run=run, state=Action.State.QUEUED).first()
    if draft and (user := accounts.user_for(teammate.workspace, teammate.actor)) and user.has_perm(PERMISSION):
        links.append(admin_link("Review the draft", "admin:coverage_run_change", draft.run_id))
    return links


def make(handoff: Handoff, teammate: Teammate, links: list[Link], until: datetime) -> None:
    """Call this in the transaction that gives the teammate the handoff."""
    offer = Offer(handoff=handoff, teammate=teammate, until=until)
    text, buttons = _message(offer, handoff)
    offer.post = delivery.post_note(
        delivery.direct(teammate.workspace, teammate.actor),
        text,
        links=links,
        buttons=buttons,
        once=f"handoff:{handoff.pk}",
        about=handoff.run,
        expires_at=until,
    )
    offer.save()


def update(handoff: Handoff) -> None:
    """Brings each teammate's message up to date. An edit notifies nobody."""
    for offer in handoff.offers.select_related("post"):
        if not (post := offer.post) or post.error:
            continue
        text, buttons = _message(offer, handoff)
        if not delivery.shows(post, text, buttons):
            delivery.amend(post, text, links=[Link(**each) for each in post.links], buttons=buttons)


def _message(offer: Offer, handoff: Handoff) -> tuple[str, list[Button]]:
    question, value = f"question in {wording.plain(str(handoff.run.thread.channel))}", str(handoff.run_id)
    if handoff.closed_at:
        return f"The {question} no longer needs you.", []
    if offer.declined:
        return f"You passed on a {question}.", []
    if handoff.state != Handoff.State.TAKEN:
        buttons = [Button("I'll take it", TAKE, value, primary=True), Button("Not me", DECLINE, value)]
        return f"A {question} needs a person. Can you take it?", buttons
    if handoff.teammate_id == offer.teammate_id:
        return f"You took a {question}. Please answer in its thread.", [Button("Hand it back", DECLINE, value)]
    return f"Someone else took the {question}.", []
