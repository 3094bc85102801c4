"""Queued drafts and unanswered questions as chat messages with buttons."""

from dataclasses import dataclass, replace

from django.utils.text import Truncator

from coverage.chat import accounts, wording
from coverage.chat.links import admin_link
from coverage.delivery import audience, delivery
from coverage.gathering.question import pointed_at
from coverage.intake import platform_state
from coverage.models import Action, ChatAccount, Message, Thread
from coverage.runs import superseding
from coverage.sessions import sessions
from coverage.sessions.reviewers import PERMISSION
from coverage.teammates import choosing, handoffs
from integrations.channels.base import DIRECT, Answer, Audience, Button, Form, Interaction, Link
from integrations.db.database import write
from integrations.errors import Conflict, MurphError
from integrations.runtime import runtime
from integrations.text.secrets import mask
from review.models import Decision
from review.queue import answering, decisions, freshness
from review.replies import unanswered, undelivered

TO_REVIEWERS = "direct"
ONCE_PREFIX = "card:"
QUOTED_CHARACTERS = 500
NEARBY_MESSAGES = 3
# Slack's limit for a form.
EDITABLE_CHARACTERS = 3000


@dataclass(frozen=True)
class Card:
    text: str
    links: tuple[Link, ...]
    buttons: tuple[Button, ...] = ()


def once_of(action: Action) -> str:
    """The name by which the posts of an action's cards are found."""
    return f"{ONCE_PREFIX}{action.pk}"


def in_use() -> bool:
    return bool(runtime.current().config.review_cards)


def show(action_id: int) -> None:
    """Post an action's cards, or bring them up to date. Safe to repeat."""
    if not (action := Action.objects.select_related("run__thread__channel").filter(pk=action_id).first()):
        return
    once = once_of(action)
    posted = [post.thread for post in action.run.notes.filter(once=once)]
    for thread in {*posted, *(_destinations(action) if _needs_cards(action) else [])}:
        in_full, question = _may_see_draft(action, thread), platform_state.link(action.run.message)
        # A reviewer's own chat is as private as the admin.
        in_channel = in_full and not thread.channel.key.startswith(DIRECT)
        with write():
            # Under the lock, so that a slow handler cannot put an older card over a newer one.
            current = Action.objects.select_for_update(no_key=True).get(pk=action.pk)
            card = _card(current, question, in_full=in_full)
            provenance = _provenance(current) if in_channel else delivery.OWN_WORDS
            post = delivery.post_note(
                thread,
                card.text,
                links=card.links,
                buttons=card.buttons,
                once=once,
                about=action.run,
                provenance=provenance,
            )
            if not delivery.shows(post, card.text, card.buttons):
                delivery.amend(post, card.text, links=card.links, buttons=card.buttons, provenance=provenance)


def on_click(click: Interaction) -> Answer:
    by = accounts.permitted(click, PERMISSION).get_username()
    action_id, version = map(int, click.value.split(":"))
    try:
        match click.action:
            case "review.edit":
                with write():
                    draft = decisions.lock(action_id, version, by=by).text
                return Answer(form=Form("Edit the reply", "review.send", click.value, draft))
            case "review.reject":
                decision = decisions.reject(action_id, by=by, seen_version=version)
            case _:
                text = click.text if click.action == "review.send" else None
                decision = decisions.approve(action_id, by=by, seen_version=version, text=text)
    except Conflict as conflict:
        show(action_id)
        raise MurphError(str(conflict)) from conflict
    if decision.verb != Decision.Verb.REJECTED and sessions.is_paused():
        return Answer(f"The reply was {decision.verb}. {undelivered.PAUSED}")
    return Answer(f"The reply was {decision.verb}.")


def on_answer(click: Interaction) -> Answer:
    """The button and the form on the card of a question that has no draft."""
    by = accounts.permitted(click, PERMISSION).get_username()
    run_id, version = map(int, click.value.split(":"))
    if click.action == "review.write":
        return Answer(form=Form("Answer the question", "review.answer", click.value, ""))
    answering.answer(run_id, click.text, by=by, seen_version=version)
    return Answer(f"Your answer is on its way. {undelivered.PAUSED if sessions.is_paused() else ''}".strip())


def _needs_cards(action: Action) -> bool:
    """A sensitive question with no draft goes only to a teammate who is named for it."""
    if not _is_unanswered(action):
        return action.state == Action.State.QUEUED
    run = action.run
    return handoffs.wants_a_person(run) and not choosing.sensitive_topics(run, choosing.case_of(run))


def _is_unanswered(action: Action) -> bool:
    return action.state == Action.State.WITHHELD and unanswered.answerable().filter(pk=action.run_id).exists()


def _destinations(action: Action) -> list[Thread]:
    workspace = action.run.thread.channel.workspace
    if (where := runtime.current().config.review_cards.get(workspace)) != TO_REVIEWERS:
        return [delivery.top_level(workspace, where)] if where else []
    linked = ChatAccount.objects.filter(workspace=workspace)
    if named := list(action.run.session.reviewers.all()):
        linked = linked.filter(user__in=named)
    return [delivery.direct(workspace, each.actor) for each in linked if _is_reviewer(workspace, each.actor)]


def _is_reviewer(workspace: str, actor: str) -> bool:
    user = accounts.user_for(workspace, actor)
    return user is not None and user.has_perm(PERMISSION)


def _may_see_draft(action: Action, destination: Thread) -> bool:
    """Whether all who read a card there could read the question's channel and the draft's sources, or the admin."""
    channel = destination.channel
    if channel.key.startswith(DIRECT):
        return _is_reviewer(channel.workspace, channel.key.removeprefix(DIRECT))
    platform = runtime.current().platform(channel.workspace)
    is_open = platform_state.place(action.run.thread.channel, platform).audience == Audience.TEAM
    return is_open and not audience.objection_in(_provenance(action), platform_state.place(channel, platform))


def _provenance(action: Action) -> audience.Provenance:
    """What a full card draws on: its draft's sources, and a thread that is not for outsiders."""
    return replace(audience.Provenance.of_action(action), internal=True)


def _card(action: Action, question_url: str, *, in_full: bool) -> Card:
    desk = admin_link("Open the review", "admin:review_queuedreply_change", action.pk)
    waits, open_question = action.state == Action.State.QUEUED, _is_unanswered(action)
    if action.state == Action.State.WITHHELD:
        desk = admin_link("Open it at the desk", "admin:review_answer", action.run_id)
    if open_question and not in_full:
        return Card("A question has no answer.", (desk,))
    if not in_full:
        return Card("A reply waits for review." if waits else "This review is closed.", (desk,))
    question = action.run.message
    joined = superseding.taken_over(action.run)
    asked = "\n".join(map(_quote, [*filter(None, [pointed_at(question)]), *joined[:NEARBY_MESSAGES], question]))
    links = (desk, Link("Open the thread", question_url)) if question_url else (desk,)
    if open_question:
        write_one = Button(
            "Write a reply", "review.write", f"{action.run_id}:{action.run.thread.revision}", opens_form=True
        )
        return Card(
            f"**A question in {wording.plain(str(action.run.thread.channel))} has no answer.**\n\n{asked}",
            links,
            (write_one,),
        )
    if not waits:
        why = "It no longer waits for an answer." if action.state == Action.State.WITHHELD else action.reason
        return Card(f"{asked}\n\n**Closed.** {why}", links)
    later = action.run.thread.messages.filter(sent_at__gt=question.sent_at, deleted=False, from_murph=False)
    newest = list(later.reverse()[:NEARBY_MESSAGES])[::-1]
    parts = [f"**A question waits in {wording.plain(str(action.run.thread.channel))}.** {action.reason}", asked]
    parts += ["**Since then**", *map(_quote, newest)] if newest else []
    parts += [f"**It may no longer fit.** {stale}"] if (stale := freshness.staleness(action)) else []
    parts += ["**Draft**", action.text] if action.text else []
    sources = dict.fromkeys(Link(f"Source: {each.label}", each.url) for each in action.citations)
    return Card("\n\n".join(parts), (*sources, *links), _buttons(action))


def _buttons(action: Action) -> tuple[Button, ...]:
    value = f"{action.pk}:{action.version}"
    approve = Button("Approve", "review.approve", value, primary=True)
    edit = Button("Edit" if action.text else "Write a reply", "review.edit", value, opens_form=True)
    offered = [approve] if action.text else []
    if len(action.text) <= EDITABLE_CHARACTERS:
        offered.append(edit)
    return (*offered, Button("Reject", "review.reject", value))


def _quote(message: Message) -> str:
    """A message on one line and with no code block, so that it cannot pass for another part of the card."""
    text = " ".join(mask(message.text).replace("```", "`").split()) or "(no text)"
    files = f" (attachments: {len(message.files)})" if message.files else ""
    return f"> **{wording.plain(message.author) or 'Someone'}:** {Truncator(text).chars(QUOTED_CHARACTERS)}{files}"
