"""What people said in the covered channels, as a source.

It searches the stored messages themselves. With no copy in the index, an edit, a deletion or an erasure takes effect
at once.
"""

import math
from collections.abc import Iterator
from datetime import timedelta
from functools import reduce
from itertools import islice
from operator import add, or_
from urllib.parse import quote, unquote

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When
from django.utils import timezone
from pydantic import Field

from coverage.intake import missed, platform_state
from coverage.models import Channel, Message, Outcome, Run, Thread
from integrations.channels import names
from integrations.channels.base import Audience
from integrations.db import database
from integrations.errors import NotFound
from integrations.runtime import runtime
from integrations.sources.base import Document, Evidence, Place, SourceKind, SourceOptions
from integrations.sources.links import keywords
from integrations.text.words import stems, words

THREADS = 2
MESSAGES_PER_THREAD = 4
MESSAGE_CHARACTERS = 1500
CANDIDATES = 30
# The share of a question's words that a message must hold.
MATCH = 0.5


class ChatOptions(SourceOptions):
    days: int = Field(default=90, ge=1, le=36500)


class ChatHistory:
    def __init__(self, name: str, options: ChatOptions) -> None:
        self._name, self._options = name, options

    def check(self) -> str:
        return f"{self._usable().count()} messages from the last {self._options.days} days"

    def search(self, query: str, place: Place) -> list[Evidence]:
        matches = islice(self._matches(query, place), THREADS)
        return [evidence for match in matches for evidence in self._read(match, place)]

    def read(self, key: str, unless_version: str = "") -> Document:
        """A cited message, as it stands when the reply is approved."""
        workspace, channel, message = map(unquote, key.split("/"))
        found = self._usable().filter(channel__workspace=workspace, channel__key=channel, key=message).first()
        if not found:
            raise NotFound("The message was deleted.")
        return Document(key, "", "", found.text, converted=True)

    def allows(self, key: str, place: Place) -> bool:
        """A message leaves its channel only while that is open to the whole team."""
        workspace, channel, _ = map(unquote, key.split("/"))
        if (workspace, channel) == (place.workspace, place.channel):
            return True
        home = Channel.objects.filter(workspace=workspace, key=channel).first()
        return bool(place.audience.internal and home and _is_open(home))

    def _usable(self) -> QuerySet[Message]:
        since = timezone.now() - timedelta(days=self._options.days)
        recent = Message.objects.filter(sent_at__gte=since, deleted=False, from_murph=False)
        return recent.exclude(run__outcome=Outcome.BLOCKED)

    def _matches(self, query: str, place: Place) -> Iterator[Message]:
        """The best message of each thread that this place may see, best first."""
        if not (wanted := _conditions(query)):
            return
        # A stored audience only narrows the search. It is checked again below.
        shared = Q(channel__audience__in=[Audience.TEAM, Audience.UNKNOWN]) if place.audience.internal else Q()
        answers = _quotable(Message.objects.filter(thread=OuterRef("thread"), deleted=False, from_murph=False))
        found = (
            self._usable()
            .filter(Q(channel__key=place.channel) | shared, channel__workspace=place.workspace)
            .alias(score=reduce(add, (Case(When(each, then=1), default=0) for each in wanted)))
            .filter(score__gte=max(math.ceil(MATCH * len(wanted)), min(len(wanted), 2)))
            # A thread with a run under way is read as that run's own.
            .filter(Exists(answers), ~Exists(Run.objects.filter(thread=OuterRef("thread"), outcome="")))
            .select_related("thread__channel")
            .order_by("-score", "-sent_at")[:CANDIDATES]
        )
        seen, may_see = set(), {place.channel: True}
        for message in list(found):
            channel = message.thread.channel
            if channel.key not in may_see:
                may_see[channel.key] = _is_open(channel)
            if may_see[channel.key] and message.thread_id not in seen:
                seen.add(message.thread_id)
                yield message

    def _read(self, match: Message, place: Place) -> list[Evidence]:
        """The match and what follows it, since a question's words lead to its answer."""
        thread: Thread = match.thread
        database.release()
        # An edit or a deletion may have happened while Murph was not listening.
        missed.reread(thread, runtime.current().platform(place.workspace))
        said = self._usable().filter(thread=thread).select_related("thread__channel")
        subject = said.filter(pk=match.pk).values_list("text", flat=True).first()
        if subject is None:
            return []
        return [
            Evidence(
                self._name,
                document_key(place.workspace, thread.channel.key, message.key),
                f"{names.person(place.workspace, message.actor)} in {thread.channel} on {message.sent_at:%Y-%m-%d}",
                message.text[:MESSAGE_CHARACTERS],
                heading="" if message == match else subject[:200],
                url=platform_state.link(message) or None,
                public=not place.audience.internal,
                from_chat=True,
            )
            for message in _quotable(said).filter(sent_at__gte=match.sent_at).exclude(text="")[:MESSAGES_PER_THREAD]
            # A question that nobody answered matches best of all, and says nothing.
            if not message.text.rstrip().endswith("?")
        ]


def _is_open(channel: Channel) -> bool:
    return platform_state.place(channel, runtime.current().platform(channel.workspace)).audience == Audience.TEAM


def document_key(workspace: str, channel: str, message: str) -> str:
    """How a citation names a message."""
    return "/".join(quote(part, safe=":") for part in (workspace, channel, message))


def _quotable(messages: QuerySet[Message]) -> QuerySet[Message]:
    """What is addressed to Murph asks for an answer, and may not have been screened."""
    return messages.filter(run=None, mentions_murph=False)


def _conditions(query: str) -> list[Q]:
    """A database condition for each word, in any of its forms."""
    forms = []
    for word in keywords(query, most=10).split():
        if word.isascii():
            # The stem of "policy" is "polici".
            [stem] = stems([word])
            forms.append({stem if word.startswith(stem) else stem[:-1]})
        elif len(pairs := words(word)) > 1:
            forms += [{pair} for pair in pairs[:10]]
        else:
            # SQLite ignores case only in ASCII.
            forms.append({word, word.capitalize(), *pairs})
    return [reduce(or_, (Q(text__icontains=form) for form in each)) for each in forms]


KIND = SourceKind(ChatOptions, lambda name, options, credentials: ChatHistory(name, options))
