"""Murph's own words in a reader's language, and on their clock. The catalogues are in `coverage/locale`."""

import re
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from django.utils import dateformat
from django.utils.translation import gettext as _

from coverage.models import Message
from integrations.channels.base import Personal
from integrations.runtime import runtime
from integrations.text.language import answering

# A short follow-up says too little about its language.
MESSAGES_READ = 3

_FULL_STOP = "\N{IDEOGRAPHIC FULL STOP}"
_MARKUP = re.compile(r"[\\`*~|\[\]<>]|\b_+|_+\b")


def for_writer_of(message: Message) -> AbstractContextManager[None]:
    """Inside the block, translations are in the language that this person writes in the thread."""
    written = Message.objects.filter(thread=message.thread_id, from_murph=False).exclude(origin=Message.Origin.BUTTON)
    theirs = written.filter(actor=message.actor, pk__lte=message.pk).reverse().values_list("text", flat=True)
    return answering("\n".join(theirs[:MESSAGES_READ] or written.values_list("text", flat=True)[:1]))


def line(*sentences: str) -> str:
    return " ".join(filter(None, sentences)).replace(f"{_FULL_STOP} ", _FULL_STOP)


def plain(name: str) -> str:
    """A name that someone chose, without what Markdown or a platform would make a link or a format of."""
    return " ".join(_MARKUP.sub(" ", name).replace("://", " ").split())


def local_time(workspace: str, actor: str, moment: datetime) -> str:
    platform = runtime.current().platform(workspace)
    zone = platform.time_zone(workspace, actor) if isinstance(platform, Personal) else None
    if isinstance(platform, Personal) and not zone:
        return platform.local_time(workspace, actor, moment)
    # Translators: a date and time, in Django's format letters.
    return dateformat.format(moment.astimezone(ZoneInfo(zone) if zone else UTC), _("D j M H:i T"))
