"""Asking for a post, an edit or a deletion. Each becomes a row, which `sending` carries out."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.utils import timezone

from coverage.delivery import audience
from coverage.intake import markers
from coverage.models import Action, Channel, Post, Run, Thread
from integrations.channels.base import (
    DIRECT,
    Button,
    Link,
)
from integrations.db.database import write
from integrations.db.prepared import insert
from integrations.text.secrets import mask
from integrations.text.words import storable

POLL_SECONDS = 5
OWN_WORDS = audience.Provenance()


def post_action(action: Action) -> None:
    Post.wake(insert(Post(thread_id=action.run.thread_id, action=action, marker=markers.of_reply(action.run))).pk)


def post_note(
    thread: Thread,
    text: str,
    *,
    private_to: str = "",
    links: Iterable[Link] = (),
    buttons: Iterable[Button] = (),
    once: str = "",
    about: Run | None = None,
    expires_at: datetime | None = None,
    provenance: audience.Provenance = OWN_WORDS,
) -> Post:
    """Say something of Murph's own. A key in `once` is used once. It goes only where its `provenance` may."""
    fields = {
        "private_to": private_to,
        "about": about,
        "expires_at": expires_at,
        **_content(text, links, buttons, provenance),
    }
    if not once:
        return _queue(thread=thread, **fields)
    with write():
        post, is_new = Post.objects.get_or_create(thread=thread, once=once, defaults=fields)
        if is_new:
            Post.wake(post.pk)
    return post


def top_level(workspace: str, channel: str) -> Thread:
    with write():
        stored, _ = Channel.objects.get_or_create(workspace=workspace, key=channel)
        return Thread.objects.get_or_create(channel=stored, key="")[0]


def direct(workspace: str, actor: str) -> Thread:
    return top_level(workspace, DIRECT + actor)


def amend(
    post: Post,
    text: str,
    *,
    links: Iterable[Link] = (),
    buttons: Iterable[Button] = (),
    provenance: audience.Provenance = OWN_WORDS,
) -> Post:
    """Replace what a post says. On a reply, `links` become its sources."""
    return _queue(thread_id=post.thread_id, amends=post, **_content(text, links, buttons, provenance))


def shows(post: Post, text: str, buttons: Iterable[Button]) -> bool:
    """Whether a note has this text and these buttons, once its changes are out."""
    latest = post.amendments.order_by("pk").last() or post
    return (latest.note, latest.buttons) == (mask(storable(text)), [*map(asdict, buttons)])


def retract(post: Post) -> Post:
    return _queue(thread_id=post.thread_id, amends=post)


def failed_correction(action: Action) -> str:
    """Why the latest amendment or retraction of a reply did not reach its channel, or an empty string."""
    return Post.objects.filter(amends__action=action).order_by("pk").values_list("error", flat=True).last() or ""


def release(action: Action, *, by: str) -> None:
    """Send a queued action on a person's word. The caller holds its lock and its thread's."""
    action.state, action.approved_by, action.reason = Action.State.RELEASED, by, f"Approved by {by}."
    action.thread_revision = action.run.thread.revision
    action.save()
    # An earlier try keeps its marker and its state, so a post that did land is found and not repeated.
    again = {"due_at": timezone.now(), "attempts": 0, "error": ""}
    first = {"thread_id": action.run.thread_id, "marker": markers.of_reply(action.run)}
    Post.wake(Post.objects.update_or_create(action=action, defaults=again, create_defaults=first)[0].pk)


def _content(
    text: str, links: Iterable[Link], buttons: Iterable[Button], provenance: audience.Provenance
) -> dict[str, Any]:
    if not text.strip():
        raise ValueError("A post needs a text.")
    return {
        "note": mask(storable(text)),
        "links": [*map(asdict, links)],
        "buttons": [*map(asdict, buttons)],
        "internal": provenance.internal,
        "drawn_from": provenance.documents,
    }


def _queue(**fields: Any) -> Post:
    with write():
        post = Post.objects.create(**fields)
        Post.wake(post.pk)
    return post
