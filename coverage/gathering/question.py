"""Puts a question together from the asker's words, the message that they point at, and the attached files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from coverage.gathering import attachments
from coverage.intake import naming
from coverage.models import Message, Run
from coverage.policy.person_requests import asks_for_a_person
from integrations.channels.base import Attachment
from integrations.channels.payloads import joined
from integrations.providers.base import Image, sees_images
from integrations.runtime.runtime import Runtime
from integrations.text import pasted, pointing
from integrations.text.emoji import without_emoji
from integrations.text.language import ENGLISH, language_of
from integrations.text.words import terms

FEWEST_TERMS = 2

_LEANING = re.compile(
    r"\b(?:this|that|these|those|it|here|above|below|following|attach\w*|screen\w*|images?|pictures?|photos?|pics?"
    r"|snippet|see|look\w*|shown?|errors?|wrong|fail\w*|broken?|crash\w*|why|happen\w*"
    r"|(?:the|my) (?:file|log|output)s?)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Extras:
    """What a question holds besides the words of its run's message."""

    # For Murphy: the run's message with the text that it brought in. Empty if it brought in none.
    in_full: str = ""
    # Someone else wrote the message that the asker points at.
    borrowed: bool = False
    # The writer of the earlier message whose words or files it took in.
    lender: str = ""
    images: Sequence[Image] = ()
    # Each file that could not be read, and why.
    unread: tuple[str, ...] = ()
    # The question makes little sense without those.
    needs_unread: bool = False


def assemble(run: Run, asked: list[Message], history: list[Message], runtime: Runtime) -> tuple[str, Extras]:
    """`asked` are the messages of the runs that this one supersedes."""
    workspace, own = run.thread.channel.workspace, [*asked, run.message]
    calls = all(map(_only_calls, own))
    above = _above(own[0], history) if calls else None
    messages = [above] if above else own
    naming.spell_out(workspace, messages)
    written = without_emoji("\n".join(message.text for message in messages))
    shown = None if any(message.files for message in messages) else _files_above(written, run, history)
    files = [Attachment(**each) for message in ([shown] if shown else messages) for each in message.files]
    if not (files or above):
        return written, Extras()
    model = runtime.model("draft")
    read = attachments.read(files, runtime.platform(workspace), workspace, sees=bool(model and sees_images(model)))
    return joined([written, *read.texts]), Extras(
        in_full=joined([above.text if above else "", run.message.text, *read.texts]),
        borrowed=bool(above and above.actor != run.message.actor),
        lender=source.actor if (source := above or shown) else "",
        images=read.images,
        unread=tuple(read.unread),
        needs_unread=bool(read.unread) and leans_on_more(written),
    )


def pointed_at(message: Message) -> Message | None:
    """The message whose words or files a question made of this one would take in."""
    above = _above(message, list(message.thread.messages.filter(deleted=False).exclude(pk=message.pk)))
    if not above or message.files:
        return None
    return above if pointing.only_calls(message.text) or (above.files and leans_on_more(message.text)) else None


def leans_on_more(text: str) -> bool:
    """Whether its words may speak of something shown with them. Murph can rule that out only in English."""
    prose = pasted.part(text).prose
    return bool(_LEANING.search(prose)) or len(terms(prose)) < FEWEST_TERMS or language_of(prose) != ENGLISH


def _only_calls(message: Message) -> bool:
    return pointing.only_calls(message.text) and not (message.files or asks_for_a_person(message.text))


def _above(call: Message, history: list[Message]) -> Message | None:
    """The message that a call answers, or else the last before it that says something, unless Murph answered that."""
    earlier = [message for message in reversed(history) if message.sent_at <= call.sent_at]
    for message in [each for each in earlier if each.key == call.replies_to] or earlier:
        # Only a reply is signed. A note is no answer.
        if message.signature:
            return None
        if not message.from_murph and (message.files or not pointing.only_calls(message.text)):
            return message
    return None


def _files_above(written: str, run: Run, history: list[Message]) -> Message | None:
    """The message whose files "what does this mean?" is about, unless a run has already had those files."""
    above = _above(run.message, history) if any(message.files for message in history) else None
    return above if above and not hasattr(above, "run") and leans_on_more(written) else None
