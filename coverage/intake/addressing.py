"""Whose turn it is. Murph follows up with someone who asked it, and keeps out of talk between people."""

import re
from dataclasses import replace
from datetime import timedelta

from django.db.models import F, Q, QuerySet

from coverage.models import Message, Run, Thread
from integrations.channels.base import ChatMessage

AFTERTHOUGHT = timedelta(minutes=1)
CONTEXT = "It does not mention Murph, or follow its writer's question. It is kept as context."

_ANOTHER_PERSON = re.compile(r"(?<![\w`])@(?!murph\b)\w", re.IGNORECASE)
_PLEASANTRY = re.compile(
    r"(?::[\w+-]{1,40}:|\W|\b(?:thanks?|you|thx|ty|cheers|ok|okay|great|perfect|nice|cool|got|it|murph|a|lot|so|much)\b)*+",
    re.IGNORECASE,
)


def reason_to_keep_quiet(incoming: ChatMessage, thread: Thread) -> str:
    """For a message that does not mention Murph."""
    asked = thread.runs.filter(message__actor=incoming.actor, message__sent_at__lte=incoming.sent_at)
    if not (last := asked.select_related("message").defer("case").order_by("-pk").first()):
        return CONTEXT
    if _ANOTHER_PERSON.search(incoming.text):
        return "It is for someone else."
    if last.message.origin == Message.Origin.BUTTON:
        return "Its writer is waiting for a person."
    if teammates_after(last.message).exists():
        return "A teammate has taken over."
    return "It asks nothing." if _PLEASANTRY.fullmatch(incoming.text) else ""


def teammates_after(question: Message) -> QuerySet[Message]:
    """What other people have said in the thread since, unless it was to Murph."""
    later = Message.objects.filter(thread=question.thread_id, sent_at__gt=question.sent_at, deleted=False)
    return later.filter(from_bot=False, from_murph=False, mentions_murph=False, run=None).exclude(actor=question.actor)


def filed(incoming: ChatMessage) -> ChatMessage:
    """A message at the top level joins the thread that it answers, or its writer's question that is still in hand."""
    address = incoming.address
    if incoming.replies_to:
        answered = Message.objects.filter(
            channel__workspace=address.workspace, channel__key=address.channel, key=incoming.replies_to
        )
        thread = answered.values_list("thread__key", flat=True).first() or incoming.replies_to
    elif incoming.mentions_murph or incoming.from_bot or _ANOTHER_PERSON.search(incoming.text):
        return incoming
    else:
        in_hand = Run.objects.filter(
            Q(thread__key=F("message__key")) | Q(message__origin=Message.Origin.CHANNEL),
            outcome="",
            thread__channel__workspace=address.workspace,
            thread__channel__key=address.channel,
            message__actor=incoming.actor,
            message__sent_at__range=(incoming.sent_at - AFTERTHOUGHT, incoming.sent_at),
        )
        thread = in_hand.values_list("thread__key", flat=True).first() or address.thread
    return replace(incoming, address=replace(address, thread=thread))
