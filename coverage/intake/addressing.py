"""Whose turn it is. Murph follows up with someone who asked it, and keeps out of talk between people."""

import re
from dataclasses import replace
from datetime import timedelta

from django.db.models import F, Q, QuerySet

from coverage.models import Action, Gate, Message, Run, Session, Thread, WayIn
from integrations.channels.base import ChatMessage
from integrations.text import pointing

AFTERTHOUGHT = timedelta(minutes=1)
CONTEXT = "It does not mention Murph, or follow its writer's question. It is kept as context."

# How long after their own message someone may call Murph to it with the mention alone.
FORGOTTEN_MENTION = timedelta(minutes=10)

# Not a package's scope, a decorator with arguments, or anything in code.
_HANDLE = re.compile(r"(?<![\w/])@(?!murph\b)[\w.-]++(?![/(])", re.IGNORECASE)
_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
_PLEASANTRY = re.compile(
    r"(?::[\w+-]{1,40}:|\W|\b(?:thanks?|you|thx|ty|cheers|ok|okay|great|perfect|nice|cool|got|it|murph|a|lot|so|much)\b)*+",
    re.IGNORECASE,
)
# Someone who has the same question has not answered it. Both databases run this, so it keeps to plain syntax.
_ME_TOO = (
    r"^(?:[ .,!?]|\+1|:eyes:|👀|following|bump|me too|ditto|same(?: here| for me| question| problem| issue)?"
    r"|(?:i have|i've got|having) the same (?:question|problem|issue)|(?:bei mir|ich) auch|yo también|eu também"
    r"|moi aussi|pareil|私もです|同じく|。)+$"
)


def reason_to_keep_quiet(incoming: ChatMessage, thread: Thread) -> str:
    """Why a message that does not mention Murph starts no run, or an empty string."""
    asked = thread.runs.filter(message__actor=incoming.actor, message__sent_at__lte=incoming.sent_at)
    # An overheard question opens a conversation only if Murph answered it.
    asked = asked.filter(~Q(way_in=WayIn.OVERHEARD) | Q(action__state=Action.State.SENT))
    if not (last := asked.select_related("message").defer("case").order_by("-pk").first()):
        return CONTEXT
    if mentions_another(incoming):
        return "It is for someone else."
    if last.message.origin == Message.Origin.BUTTON or last.gate == Gate.PERSON_WANTED:
        return "Its writer is waiting for a person."
    if teammates_after(last.message).exists():
        return "A teammate has taken over."
    only_files = incoming.files and not incoming.text.strip()
    return "It asks nothing." if is_pleasantry(incoming.text) and not only_files else ""


def is_pleasantry(text: str) -> bool:
    return bool(_PLEASANTRY.fullmatch(text))


def teammates_after(question: Message) -> QuerySet[Message]:
    """What other people have said in the thread since, and that may answer the question."""
    later = possible_answers().filter(thread=question.thread_id, sent_at__gt=question.sent_at)
    return later.exclude(actor=question.actor)


def possible_answers() -> QuerySet[Message]:
    """What people said to each other, and not to Murph, beyond that they want to know too."""
    by_people = Message.objects.filter(deleted=False, from_bot=False, from_murph=False)
    return by_people.filter(mentions_murph=False, run=None).exclude(text__iregex=_ME_TOO)


def filed(incoming: ChatMessage, covering: list[Session]) -> ChatMessage:
    """A message at the top level joins the thread that it answers, or its writer's question that has not ended."""
    address = incoming.address
    if not incoming.replies_to and (above := _called_to(incoming, covering)):
        incoming = replace(incoming, replies_to=above)
    if incoming.replies_to:
        answered = Message.objects.filter(
            channel__workspace=address.workspace, channel__key=address.channel, key=incoming.replies_to
        )
        thread = answered.values_list("thread__key", flat=True).first() or incoming.replies_to
    elif incoming.mentions_murph or incoming.from_bot or mentions_another(incoming):
        return incoming
    else:
        unended = Run.objects.filter(
            Q(thread__key=F("message__key")) | Q(message__origin=Message.Origin.CHANNEL),
            outcome="",
            thread__channel__workspace=address.workspace,
            thread__channel__key=address.channel,
            message__actor=incoming.actor,
            message__sent_at__range=(incoming.sent_at - AFTERTHOUGHT, incoming.sent_at),
        )
        thread = unended.values_list("thread__key", flat=True).first() or address.thread
    return replace(incoming, address=replace(address, thread=thread))


def _called_to(incoming: ChatMessage, covering: list[Session]) -> str:
    """The key of the message above a top-level "@Murph ^". Only a session's own time is stored whole."""
    if not (covering and incoming.mentions_murph and pointing.only_calls(incoming.text)) or incoming.files:
        return ""
    at_top = Message.objects.filter(
        Q(thread__key=F("key")) | Q(origin=Message.Origin.CHANNEL),
        channel__workspace=incoming.address.workspace,
        channel__key=incoming.address.channel,
        sent_at__range=(min(session.starts_at for session in covering), incoming.sent_at),
        deleted=False,
    )
    if not (above := at_top.last()) or incoming.from_bot:
        return ""
    is_own = above.actor == incoming.actor and incoming.sent_at - above.sent_at < FORGOTTEN_MENTION
    return above.key if is_own or pointing.points_above(incoming.text) else ""


def mentions_another(incoming: ChatMessage) -> bool:
    if incoming.mentioned is not None:
        return bool(incoming.mentioned)
    return bool(_HANDLE.search(_CODE.sub(" ", incoming.text)))
