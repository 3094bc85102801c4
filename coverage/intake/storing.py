"""What Murph may keep of a message: no credential, and nothing that was erased."""

from dataclasses import asdict, replace
from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from coverage.models import Erasure, Message, Thread
from coverage.models.erasures import ERASED
from integrations.channels import names
from integrations.channels.base import Attachment, ChatMessage
from integrations.text.secrets import mask
from integrations.text.words import storable

# A message this new cannot have been erased and then have expired.
NEW = timedelta(seconds=5)


def text(written: str) -> str:
    return mask(storable(written))


def differs(stored: str, written: str) -> bool:
    """What was stored before a secret was known to be one is not an edit."""
    return stored != (now := text(written)) and mask(stored) != now


def without_erased(workspace: str, messages: list[ChatMessage]) -> list[ChatMessage]:
    """An erased message keeps only its key. The platform still has all of it, long after Murph's row has expired."""
    if not (writers := {each.actor for each in messages if timezone.now() - each.sent_at > NEW}):
        return messages
    erasures = Erasure.objects.filter(workspace=workspace, actor__in=writers)
    until = dict(erasures.values_list("actor").annotate(Max("at")))
    return [
        replace(each, actor=ERASED, text="", mentions_murph=False, files=(), actor_names=())
        if each.actor in until and each.sent_at <= until[each.actor]
        else each
        for each in messages
    ]


def row(incoming: ChatMessage, thread: Thread, skip_reason: str, origin: str = Message.Origin.THREAD) -> Message:
    return Message(
        channel_id=thread.channel_id,
        thread=thread,
        key=incoming.key,
        actor=incoming.actor,
        text=text(incoming.text),
        files=[asdict(replace(each, name=names.tidy(text(each.name)))) for each in incoming.files],
        replies_to=incoming.replies_to,
        sent_at=incoming.sent_at,
        origin=origin,
        mentions_murph=incoming.mentions_murph or incoming.direct,
        from_bot=incoming.from_bot,
        from_murph=incoming.from_murph,
        deleted=incoming.actor == ERASED and not incoming.text,
        skip_reason=skip_reason,
    )


def as_incoming(stored: Message) -> ChatMessage:
    """A stored message, for a decision that is made after its event."""
    files = tuple(Attachment(**each) for each in stored.files)
    return ChatMessage(
        stored.thread.address, stored.key, stored.actor, stored.text, stored.sent_at, stored.mentions_murph, files=files
    )
