"""Erasing one person's messages, and all that Murph made from them. The chat platform keeps its own copies."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from django.db import connection
from django.db.models import F, Q, QuerySet

from coverage.gathering.gathering import THREAD
from coverage.memory import notes
from coverage.models import Action, Channel, Feedback, Gate, Memory, Message, Outcome, Post, Run, RunEvent, Thread
from coverage.models.citations import as_json
from coverage.policy.gates import Ruling
from coverage.runs import outcomes
from integrations.audit import audit
from integrations.channels.base import DIRECT
from integrations.db.database import write
from integrations.jobs import outbox
from integrations.text.words import STOP_WORDS, words
from murph_site.models import WebhookDelivery
from murph_site.privacy.retention import blank_notes
from review.learning import gaps
from review.learning.answers import SOURCE as SAVED
from review.models import Decision, DeskItem, SavedAnswer
from safety.people import erasure as murphy

ERASED = "(erased)"
# A draft that shares this many words in a row with a message repeats it, if some are more than "at the end of".
PHRASE_WORDS, TELLING_WORDS = 4, 2
WITHDRAWN = Ruling(Outcome.ABSTAINED, "It drew on a message that was erased.", Gate.ERASED)


@dataclass(frozen=True)
class Erased:
    messages: int
    runs: int
    # Replies to other people that quoted them.
    drafts: int
    memory_notes: int
    saved_answers: int
    screenings: int


def erase(workspace: str, actor: str, *, by: str) -> Erased:
    """`workspace` is `token:NAME` for a user of the screening API."""
    theirs = Message.objects.filter(channel__workspace=workspace, actor=actor, from_murph=False)
    with write(durable=True):
        runs, said = Run.objects.filter(message__in=theirs), _Said.of(workspace, theirs)
        answers = SavedAnswer.objects.filter(Q(origin__run__in=runs) | Q(pk__in=_answers_citing(said)))
        drafts = _redact_readers(Run.objects.exclude(message__in=theirs), said, answers)
        memory = _memory(workspace, actor, said)
        erased = Erased(
            theirs.count(), runs.count(), drafts, memory.count(), answers.count(), murphy.erase(workspace, actor)
        )
        notes.forget(memory)
        answers.delete()
        _forget_posts(Post.objects.filter(Q(action__run__in=runs) | Q(about__in=runs)))
        _forget_posts(Post.objects.filter(thread__channel__workspace=workspace, private_to=actor))
        Feedback.objects.filter(run__thread__channel__workspace=workspace, actor=actor).delete()
        gaps.forget(runs)
        runs.delete()
        Thread.objects.filter(pk__in=theirs.values("thread")).update(revision=F("revision") + 1)
        # The key stays, so that the platform's copy is not taken in again as a new message.
        theirs.update(text="", actor=ERASED, deleted=True)
        Channel.objects.filter(workspace=workspace, key=DIRECT + actor).delete()
        if erased.messages:
            blank_notes(Post.objects.all())
        audit.record(by, "erased", f"{actor} in {workspace}", **asdict(erased))
    _overwrite_free_space()
    return erased


@dataclass(frozen=True)
class _Said:
    """How to tell a person's messages where something else cites or repeats them."""

    threads: set[int]
    keys: set[str]
    documents: set[str]
    phrases: set[tuple[str, ...]]

    @classmethod
    def of(cls, workspace: str, messages: QuerySet[Message]) -> "_Said":
        rows = list(messages.values_list("thread", "channel__key", "key", "text"))
        return cls(
            threads={thread for thread, *_ in rows},
            keys={key for _, _, key, _ in rows},
            documents={f"{workspace}/{channel}/{key}" for _, channel, key, _ in rows},
            phrases={phrase for *_, text in rows for phrase in _phrases(text)},
        )

    def is_cited_by(self, read: Mapping[str, str], thread: int | None) -> bool:
        if read["source"] != THREAD:
            return read["document"] in self.documents
        # Another channel may have a message with the same key.
        return read["document"] in self.keys and (thread in self.threads or self.is_repeated_in(read.get("quote", "")))

    def is_repeated_in(self, text: str) -> bool:
        return not self.phrases.isdisjoint(_phrases(text))


def _answers_citing(said: _Said) -> list[int]:
    """Those that were saved for other people, from a draft that quoted this person."""
    rows = SavedAnswer.objects.values_list("pk", "rests_on", "origin__citations", "origin__run__thread")
    return [
        pk
        for pk, rests_on, cited, thread in rows
        if any(said.is_cited_by(each, thread) for each in as_json([*rests_on, *(cited or [])]))
    ]


def _redact_readers(others: QuerySet[Run], said: _Said, answers: QuerySet[SavedAnswer]) -> int:
    """Other people's runs stay. Those that read this person lose their working notes, and a draft that quotes them."""
    saved = {str(answer.pk) for answer in answers}

    def cites(reads: list[dict[str, str]], thread: int) -> bool:
        return any(
            each["document"] in saved if each["source"] == SAVED else said.is_cited_by(each, thread) for each in reads
        )

    rows = others.values_list("pk", "thread", "retrieved").iterator()
    readers = [(pk, thread) for pk, thread, retrieved in rows if thread in said.threads or cites(retrieved, thread)]
    redacted = 0
    for pk, thread in readers:
        RunEvent.objects.filter(run=pk, kind__in=["grounded", "second_look", "tool_called"]).update(details={})
        if action := Action.objects.select_for_update(no_key=True).filter(run=pk).first():
            decisions = list(Decision.objects.filter(action=action))
            drafts = [action.text, *(each.draft for each in decisions)]
            cited = [*action.citations, *(citation for each in decisions for citation in each.citations)]
            if cites(as_json(cited), thread) or any(map(said.is_repeated_in, drafts)):
                _redact(action)
                redacted += 1
    return redacted


def _phrases(text: str) -> set[tuple[str, ...]]:
    plain = words(text)
    runs = zip(*(plain[start:] for start in range(PHRASE_WORDS)), strict=False)
    return {phrase for phrase in runs if sum(word not in STOP_WORDS for word in phrase) >= TELLING_WORDS}


def _redact(action: Action) -> None:
    run = action.run
    _forget_posts(Post.objects.filter(Q(action=action) | Q(amends__action=action) | Q(about=run)))
    WebhookDelivery.objects.filter(run=run).delete()
    Decision.objects.filter(action=action).update(draft="", citations=[])
    DeskItem.objects.filter(action=action).delete()
    Run.objects.filter(pk=run.pk).update(case=None)
    action.text, action.citations, action.revision = "", [], action.revision + 1
    if action.state in (Action.State.QUEUED, Action.State.RELEASED):
        action.state, action.reason = Action.State.RETIRED, WITHDRAWN.reason
        outbox.publish("action.retired", action=action.pk)
        outcomes.end(run, WITHDRAWN)
    action.save()


def _forget_posts(posts: QuerySet[Post]) -> None:
    for thread, key in posts.exclude(key="").values_list("thread", "key"):
        Message.objects.filter(thread=thread, key=key, from_murph=True).update(text="", deleted=True)
        WebhookDelivery.objects.filter(thread=thread, run=None).delete()
    posts.delete()


def _memory(workspace: str, actor: str, said: _Said) -> QuerySet[Memory]:
    """Notes on their threads, notes that name them, and notes that repeat them."""
    named = re.compile(rf"(?<!\w){re.escape(actor)}(?!\w)")

    def is_theirs(note: Memory) -> bool:
        return bool(note.thread_id in said.threads or named.search(note.text) or said.is_repeated_in(note.text))

    stored = Memory.objects.filter(workspace=workspace)
    return stored.filter(pk__in=[note.pk for note in stored if is_theirs(note)])


def _overwrite_free_space() -> None:
    """SQLite leaves deleted text in its file and its journal. PostgreSQL's own vacuum reuses the space in time."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
