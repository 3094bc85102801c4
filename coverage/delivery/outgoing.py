"""A post as its readers will see it."""

from django.utils.translation import gettext as _

from coverage.models import Action, Feedback, Message, Post, Run, Session
from integrations.channels.base import Button, Link, Outgoing
from integrations.text.secrets import mask


def compose(post: Post) -> Outgoing:
    shown = post.amends or post
    links = tuple(Link(**each) for each in post.links)
    if not (action := shown.action):
        buttons = tuple(Button(**each) for each in post.buttons)
        title = _title(post.thread.messages.first())
        return Outgoing(
            post.note, shown.marker.hex, private_to=post.private_to, links=links, buttons=buttons, title=title
        )
    return Outgoing(
        post.note if post.amends else action.text,
        shown.marker.hex,
        sources=links if post.amends else _sources(action),
        buttons=tuple(Button(kind.label, f"feedback.{kind}", str(action.run_id)) for kind in Feedback.Kind),
        footer=signature(action, corrected=bool(post.amends)),
        title=_title(action.run.message),
    )


def introduction(session: Session) -> str:
    if session.away:
        return _("I'm Murph, a bot covering for %(name)s.") % {"name": session.away}
    return _("I'm Murph, a bot covering this channel.")


def signature(action: Action, *, corrected: bool = False) -> str:
    if corrected or action.approved_by:
        return f"{introduction(action.run.session)} A person {'corrected' if corrected else 'reviewed'} this reply."
    return f"{introduction(action.run.session)} {unread_files(action.run)}".rstrip()


def unread_files(run: Run) -> str:
    return _("I couldn't read the attachment.") if run.case and run.case.get("unread_files") else ""


def _sources(action: Action) -> tuple[Link, ...]:
    return tuple(dict.fromkeys(Link(each.label, each.url) for each in action.citations))


def _title(question: Message | None) -> str:
    return mask(question.text[:1000]) if question else ""
