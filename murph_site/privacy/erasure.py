"""Erasing one person's messages, and all that Murph made from them. The chat platform keeps its own copies."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from coverage.delivery import delivery
from coverage.gathering import question
from coverage.intake import erased_text
from coverage.memory import notes
from coverage.models import Alert, Channel, Connection, Erasure, Feedback, Memory, Message, Post, Run, Session, Thread
from coverage.models.erasures import ERASED
from coverage.sessions.web_channel import WORKSPACE
from integrations.audit import audit
from integrations.channels import names
from integrations.channels.base import DIRECT
from integrations.db.database import write
from integrations.errors import NotFound
from integrations.host.files import suggest
from integrations.jobs import failures
from integrations.models import ChatName
from murph_site.models import Attribution, Token
from murph_site.privacy import attributions, journal, mentions, teammates
from murph_site.privacy.redacting import forget_posts, redact_readers
from murph_site.privacy.retention import blank_notes
from murph_site.privacy.said import Said
from review.learning import gaps, passed_on
from review.models import DeskItem, SavedAnswer
from safety.models import Screened
from safety.people import erasure as murphy

STILL_ON_DISK = (
    "Another program is reading the database, so the text is still in its files. A running Murph overwrites it as "
    "soon as that reader ends."
)


@dataclass(frozen=True)
class Erased:
    messages: int
    runs: int
    # Replies to other people that quoted them.
    drafts: int
    memory_notes: int
    saved_answers: int
    screenings: int
    # See `STILL_ON_DISK`.
    still_on_disk: bool = False


def erase(workspace: str, actor: str, *, by: str) -> Erased:
    """Erase one person's text. `workspace` is `token:NAME` for a user of the screening API."""
    if workspace not in (known := _workspaces()):
        raise NotFound(f"Murph knows no workspace '{workspace}', so nothing was erased. {suggest(workspace, known)}")
    journal.append(entry := journal.Entry(workspace, actor, timezone.now()))
    with write(durable=True):
        counts, erasure = carry_out(*entry, by=by)
    erased_text.overwrite(erasure.pk)
    erasure.refresh_from_db()
    return Erased(**counts, still_on_disk=bool(erasure.due_at) or failures.is_listed(erasure))


def carry_out(workspace: str, actor: str, at: datetime, *, by: str) -> tuple[dict[str, Any], Erasure]:
    """Erases, in the caller's transaction. Returns the counts, and the job that clears the database's files."""
    theirs = Message.objects.filter(channel__workspace=workspace, actor=actor, from_murph=False)
    said = Said.of(workspace, theirs)
    _interrupt_readers(said)
    calls = _calls_pointing_at(workspace, actor, said)
    runs = Run.objects.filter(Q(message__in=theirs) | (Q(message__in=calls) & ~Q(outcome="", case=None)))
    expired = Attribution.objects.filter(workspace=workspace, actor=actor)
    quoting = attributions.answers_quoting()(said)
    answers = SavedAnswer.objects.filter(
        Q(origin__run__in=runs) | Q(pk__in=quoting) | Q(pk__in=expired.values("answer"))
    )
    memory = _memory(workspace, actor, said)
    counts: dict[str, Any] = {
        "messages": theirs.count(),
        "runs": runs.count(),
        "drafts": redact_readers(Run.objects.exclude(pk__in=runs), said, answers),
        "memory_notes": memory.count(),
        "saved_answers": answers.count(),
        "screenings": murphy.erase(workspace, actor) + _unscreen(workspace, calls),
    }
    murphy.forget_explanations(workspace, said.is_repeated_in)
    notes.forget(memory)
    _forget_passed_on(answers, runs, said)
    answers.delete()
    for card in Post.objects.filter(pk__in=expired.values("card")):
        delivery.retract(card)
    expired.delete()
    forget_posts(Post.objects.filter(Q(action__run__in=runs) | Q(about__in=runs)))
    forget_posts(Post.objects.filter(thread__key__gt="", thread__channel__workspace=workspace, private_to=actor))
    gaps.forget(runs)
    runs.delete()
    _forget_messages(theirs, said)
    teammates.forget(workspace, actor, by=by)
    _forget_person(workspace, actor)
    failures.prune()
    audit.record(by, "erased", f"{actor} in {workspace}", **counts)
    return counts, Erasure.objects.create(workspace=workspace, actor=actor, at=at)


def _workspaces() -> list[str]:
    tables: list[QuerySet[Any]] = [each.objects.order_by() for each in (Channel, Session, Memory, ChatName, Screened)]
    stored = (rows.values_list("workspace", flat=True).distinct() for rows in tables)
    connected = Connection.objects.values_list("workspaces", flat=True)
    tokens = (f"token:{name}" for name in Token.objects.values_list("name", flat=True))
    return sorted({WORKSPACE, *tokens}.union(*stored, *connected))


def _interrupt_readers(said: Said) -> None:
    """A run or a redraft that is under way may have read them already, and would store that later. It starts again."""
    if not said.threads:
        return
    # The threads' locks come before their runs', as they do when a run ends.
    Thread.objects.filter(pk__in=said.threads).update(revision=F("revision") + 1)
    redrafts = DeskItem.objects.filter(order=DeskItem.Order.REDRAFT).values("action__run")
    Run.objects.filter(Q(due_at__isnull=False) | Q(pk__in=redrafts)).update(fence=F("fence") + 1)
    Run.objects.filter(due_at__isnull=False, attempts__gt=0).update(due_at=timezone.now(), attempts=0)


def _calls_pointing_at(workspace: str, actor: str, said: Said) -> list[Message]:
    """Other people's messages whose question is this person's words or files, such as a bare mention below."""
    asked = Message.objects.filter(thread__in=said.threads, run__isnull=False).exclude(actor=actor)
    # A run that has not ended has not yet said whose words it took.
    recorded = set(attributions.asked_by(workspace, actor).values_list("message", flat=True))
    return [
        message
        for message in asked.select_related("thread", "channel")
        if message.pk in recorded or ((above := question.pointed_at(message)) and above.actor == actor)
    ]


def _unscreen(workspace: str, calls: list[Message]) -> int:
    return sum(murphy.erase(workspace, call.actor, key=f"{call.channel.key}/{call.key}") for call in calls)


def _forget_passed_on(answers: QuerySet[SavedAnswer], runs: QuerySet[Run], said: Said) -> None:
    """The notes that passed an answer on, also one that has since been changed, retracted or deleted."""
    for answer in answers:
        forget_posts(passed_on.of_answer(answer.pk))
    for action_id in runs.filter(action__post__isnull=False).values_list("action", flat=True):
        forget_posts(passed_on.of_reply(action_id))
    written = Post.objects.filter(Q(pk__in=passed_on.all_notes()) | Q(amends__in=passed_on.all_notes()))
    # Past the lead-in, which is Murph's own.
    repeating = [each.amends_id or each.pk for each in written if said.is_repeated_in(each.note.partition("\n\n")[2])]
    forget_posts(Post.objects.filter(pk__in=repeating))


def _forget_messages(theirs: QuerySet[Message], said: Said) -> None:
    if not said.threads:
        return
    # The key stays, so that the platform's copy is not taken in again as a new message.
    theirs.update(text="", files=[], actor=ERASED, deleted=True)
    _blank_cards()
    Alert.objects.filter(pk__in=[each.pk for each in Alert.objects.all() if said.is_repeated_in(each.text)]).delete()


def _forget_person(workspace: str, actor: str) -> None:
    Feedback.objects.filter(run__thread__channel__workspace=workspace, actor=actor).delete()
    for direct in Channel.objects.filter(workspace=workspace, key=DIRECT + actor):
        Alert.objects.filter(text__startswith=f"A message for {direct} ").delete()
        direct.delete()
    if mentions.forget(workspace, actor):
        _blank_cards()
    names.forget(workspace, actor)


def _blank_cards() -> None:
    blank_notes(Post.objects.exclude(pk__in=failures.of_kind(Post).values("job")))


def _memory(workspace: str, actor: str, said: Said) -> QuerySet[Memory]:
    """Notes on their threads, notes that name them, and notes that repeat them."""
    named = re.compile(rf"(?<!\w){re.escape(actor)}(?!\w)")

    def is_theirs(note: Memory) -> bool:
        return bool(note.thread_id in said.threads or named.search(note.text) or said.is_repeated_in(note.text))

    stored = Memory.objects.filter(workspace=workspace)
    return stored.filter(pk__in=[note.pk for note in stored if is_theirs(note)])
