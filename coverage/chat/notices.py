"""Private words to someone whose message started no run."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from coverage.chat import notes, wording
from coverage.delivery import delivery
from coverage.intake.gateway import NOT_COVERED
from coverage.models import Channel, Message, Post, Session
from coverage.policy.profiles import policy_for
from coverage.sessions import sessions
from integrations.db.database import write

QUIET = {"uncovered": timedelta(days=1), "limited": timedelta(hours=1)}


def decline_direct_message(message_id: int) -> None:
    if not (message := Message.objects.filter(pk=message_id).select_related("channel").first()):
        return
    with wording.for_writer_of(message):
        text = _("I'm Murph, a bot. I don't answer direct messages: mention me in a channel that I cover.")
    delivery.post_note(
        delivery.direct(message.channel.workspace, message.actor), text, once=f"direct:{timezone.now():%F}"
    )


def explain_silence(message_id: int) -> None:
    """For a mention that no session covers, or that is over a limit."""
    if not (message := Message.objects.filter(pk=message_id, deleted=False).select_related("channel").first()):
        return
    channel, uncovered = message.channel, message.skip_reason == NOT_COVERED
    # With no session, the configured profile says whether Murph posts notes.
    if not notes.are_on(policy_for(sessions.covering(channel.workspace, channel.key) or [Session()])):
        return
    with wording.for_writer_of(message):
        if uncovered:
            text = _("I'm Murph, a bot. I'm not covering the channel where you mentioned me, so please ask a person.")
        else:
            text = _("I'm Murph, a bot. I have had too many questions to take this one. Please ask again later.")
    kind = "uncovered" if uncovered else "limited"
    earlier = Post.objects.filter(thread__channel__workspace=channel.workspace, private_to=message.actor)
    with write():
        # Under this lock, two mentions at once get one notice.
        Channel.objects.select_for_update(no_key=True).filter(workspace=channel.workspace).order_by("pk").first()
        if not earlier.filter(once__startswith=f"{kind}:", created_at__gt=timezone.now() - QUIET[kind]).exists():
            delivery.post_note(message.thread, text, private_to=message.actor, once=f"{kind}:{message.pk}")
