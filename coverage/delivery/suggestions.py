"""A run's suggested sections as the links of its note."""

from contextlib import suppress

from django.utils.translation import gettext as _

from coverage.delivery import audience
from coverage.models import Mode, Post, Run
from coverage.policy.profiles import policy_for
from coverage.sessions import sessions
from integrations.channels.base import Link, Platform
from integrations.db.database import write
from integrations.errors import ServiceError

# The names of the notes that tell an asker how their run ended start with this.
HOLDING = "holding:"


def links(run: Run) -> tuple[Link, ...]:
    """Under a lead-in that claims nothing, and that goes if they do. A page with no address is named by its path."""
    pages = [
        Link(each["title"] if each["url"] else f"{each['title']} ({each['document']})", each["url"])
        for each in run.suggested
    ]
    return (Link(_("These pages may help:"), None), *pages) if pages else ()


def as_text(post: Post) -> str:
    """A note with its links, for the stored thread. In the web channel, that is all that the asker sees."""
    return "\n".join([post.note, *(" ".join(filter(None, [each["label"], each["url"]])) for each in post.links)])


def provenance(run: Run) -> audience.Provenance:
    documents = tuple((each["source"], each["document"]) for each in run.suggested)
    return audience.Provenance(documents, internal=not all(each["public"] for each in run.suggested))


def drop_if_barred(post: Post, platform: Platform, *, afresh: bool) -> None:
    """Where the links may no longer go, the note goes without them."""
    if not (post.links and post.once.startswith(HOLDING)):
        return
    channel = post.thread.channel
    covering = sessions.covering(channel.workspace, channel.key)
    if covering and policy_for(covering).mode == Mode.AUTO_SEND_LOW_RISK:
        with suppress(ServiceError):
            if not audience.objection(audience.Provenance.of_post(post), channel, platform, afresh=afresh):
                return
    post.links, post.drawn_from, post.internal = [], [], False
    with write():
        post.save(update_fields=["links", "drawn_from", "internal"])
        Run.objects.filter(notes=post).update(suggested=[])
