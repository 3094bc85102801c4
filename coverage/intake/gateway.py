"""Intake. An event is stored, with its run, before anyone acknowledges it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from coverage.intake import addressing, limits, naming, storing, unmentioned
from coverage.models import Channel, Message, Run, Session, Thread, WayIn
from coverage.models.chat import AUDIENCE_LIFETIME
from coverage.sessions import sessions
from coverage.sessions.web_channel import WORKSPACE
from integrations.channels import names
from integrations.channels.base import Address, AudienceChanged, ChatEvent, ChatMessage, MessageChanged
from integrations.db.database import write
from integrations.db.prepared import insert, prepared
from integrations.jobs import outbox
from integrations.runtime import runtime

# A platform's clock may run behind ours.
CLOCK_SKEW = timedelta(seconds=5)
RECENTLY_COVERED = timedelta(days=30)
STILL_WAITING = timedelta(minutes=10)
DIRECT = "Murph does not cover direct messages."
FROM_A_BOT = "Bots do not start runs."
NOT_COVERED = "No session covers this channel."
PAUSED = "Murph is paused."


@dataclass(frozen=True)
class Receipt:
    run: int | None
    reason: str


@dataclass(frozen=True)
class _Decision:
    """Why a message starts no run, or the session in which it starts one."""

    refusal: str = ""
    session: Session | None = None
    delay: timedelta = timedelta()
    limited: bool = False
    way_in: WayIn = WayIn.MENTION
    # For a message that is only context, the sessions that may take it up later.
    listeners: Sequence[Session] = ()


def receive(event: ChatEvent) -> None:
    match event:
        case ChatMessage():
            accept(event)
        case MessageChanged():
            _change(event)
        case AudienceChanged():
            _doubt_audience(event)


def accept(incoming: ChatMessage, covering: list[Session] | None = None, *, throttled: bool = True) -> Receipt:
    """Safe to repeat: the same message gives the same receipt. A missed one brings the sessions of its time."""
    if receipt := _earlier_receipt(incoming):
        may_be_added = incoming.edited_at and incoming.mentions_murph and not receipt.run
        return (may_be_added and _add_mention(incoming)) or receipt
    [incoming] = storing.without_erased(incoming.address.workspace, [incoming])
    if covering is None:
        covering = _sessions_for(incoming)
    written_in = incoming.address.thread
    if incoming.key == written_in and incoming.address.workspace != WORKSPACE:
        incoming = addressing.filed(incoming, covering)
    origin = Message.Origin.THREAD if incoming.address.thread == written_in else Message.Origin.CHANNEL
    if not (covering or _worth_keeping(incoming)):
        return Receipt(None, NOT_COVERED)
    with write(durable=True):
        thread, is_new = _lock_thread(incoming)
        if receipt := _earlier_receipt(incoming):
            return receipt
        decision = _decide(incoming, thread, covering, throttled=throttled)
        message = insert(storing.row(incoming, thread, decision.refusal, origin))
        naming.note_writer(incoming, message)
        if not (is_new or message.from_bot or message.from_murph):
            note_change(thread.pk)
        unmentioned.overhear(incoming, message, decision.listeners)
        return _receipt(_follow_through(message, decision, is_new=is_new), decision.refusal)


def decide_on(message: Message, *, held: bool = False) -> int | None:
    """Decide whether a stored message starts a run. The caller holds its thread's lock.

    One that a pause `held` belongs to the sessions of its time, and its writer waits however long ago that was.
    """
    address, thread = message.thread.address, message.thread
    incoming = storing.as_incoming(message)
    then = sessions.covered(address.workspace, address.channel, message.sent_at) if held else []
    decision = _decide(incoming, thread, then or _sessions_for(incoming), throttled=True)
    message.skip_reason = decision.refusal
    message.save(update_fields=["skip_reason"])
    return _follow_through(message, decision, is_new=False, held=held)


def _add_mention(edited: ChatMessage) -> Receipt | None:
    """A message is asked when its writer adds the mention, and only the first time."""
    address = edited.address
    stored = Message.objects.filter(channel__workspace=address.workspace, channel__key=address.channel, key=edited.key)
    unasked = stored.filter(mentions_murph=False, deleted=False, from_murph=False, run=None)
    with write(durable=True):
        threads = Thread.objects.select_for_update(no_key=True).filter(pk__in=unasked.values("thread"))
        if not (thread := threads.first()):
            return None
        # Slack tells of the edit twice, in either order.
        _change(MessageChanged(address.workspace, address.channel, edited.key, edited.text))
        if not (message := unasked.first()):
            return None
        decision = _decide(edited, thread, _sessions_for(edited), throttled=True)
        message.mentions_murph, message.skip_reason = True, decision.refusal
        message.save(update_fields=["mentions_murph", "skip_reason"])
        return _receipt(_follow_through(message, decision, is_new=False), decision.refusal)


def start_overheard(message: Message, session: Session) -> None:
    """The caller holds its thread's lock."""
    _start(message, session, timedelta(), WayIn.OVERHEARD, is_new=True)


def _decide(incoming: ChatMessage, thread: Thread, covering: list[Session], *, throttled: bool) -> _Decision:
    asked_at = (incoming.mentions_murph and incoming.edited_at) or incoming.sent_at
    covering = [session for session in covering if session.starts_at - CLOCK_SKEW <= asked_at]
    for_away = None if incoming.mentions_murph else unmentioned.covering_for_mentioned(incoming, thread, covering)
    if reason := _reason_to_skip(incoming, thread, covering, addressed=incoming.mentions_murph or bool(for_away)):
        return _Decision(reason, listeners=covering if reason == addressing.CONTEXT else [])
    start = _Decision(session=for_away, way_in=WayIn.AWAY) if for_away else _Decision(session=covering[0])
    if not throttled:
        return start
    allowed = limits.admit(incoming, thread.channel_id, thread.pk, runtime.current().config.limits)
    return _Decision(allowed.refusal, limited=True) if allowed.refusal else replace(start, delay=allowed.delay)


def _follow_through(message: Message, decision: _Decision, *, is_new: bool, held: bool = False) -> int | None:
    if decision.session:
        return _start(message, decision.session, decision.delay, decision.way_in, is_new=is_new)
    if decision.limited:
        outbox.publish("message.limited", message=message.pk)
    if message.skip_reason == DIRECT:
        outbox.publish("message.direct", message=message.pk)
    elif _leaves_asker_waiting(message, limited=decision.limited, held=held):
        outbox.publish("message.skipped", message=message.pk)
    return None


def _sessions_for(incoming: ChatMessage) -> list[Session]:
    """An event that a platform sends again can outlast its session, and catching up passes over what is stored."""
    workspace, channel = incoming.address.workspace, incoming.address.channel
    if (covering := sessions.covering(workspace, channel)) or timezone.now() - incoming.sent_at < CLOCK_SKEW:
        return covering
    return sessions.covered(workspace, channel, incoming.sent_at)


def _earlier_receipt(incoming: ChatMessage) -> Receipt | None:
    stored = _stored_message.first(incoming.address.workspace, incoming.address.channel, incoming.key)
    return _receipt(*stored) if stored else None


@prepared
def _stored_message(workspace: str, channel: str, key: str) -> QuerySet[Message, tuple[int | None, str]]:
    stored = Message.objects.filter(channel__workspace=workspace, channel__key=channel, key=key)
    return stored.order_by().values_list("run", "skip_reason")


def _receipt(run: int | None, skip_reason: str) -> Receipt:
    return Receipt(run, skip_reason or "A run handles this message.")


def _worth_keeping(incoming: ChatMessage) -> bool:
    """Outside a session: a mention needs its reason, and a draft may still wait on a known thread."""
    address = incoming.address
    known = Thread.objects.filter(
        channel__workspace=address.workspace, channel__key=address.channel, key=address.thread
    )
    addressed = incoming.mentions_murph or incoming.direct or address.workspace == WORKSPACE
    return addressed or known.exists() or _feeds_history(address)


def _feeds_history(address: Address) -> bool:
    """With chat history as a source, what the team says between sessions is what answers during them."""
    config = runtime.current().config
    if not any(source.get("kind") == "chat" for source in config.sources.values()):
        return False
    recent = Session.objects.filter(workspace=address.workspace, ends_at__gte=timezone.now() - RECENTLY_COVERED)
    lists = [config.watch.get(address.workspace, []), *recent.values_list("channels", flat=True)]
    return any(address.channel in channels for channels in lists)


def _lock_thread(incoming: ChatMessage) -> tuple[Thread, bool]:
    address = incoming.address
    if not (channel := _locked_channel.first(address.workspace, address.channel)):
        Channel.objects.get_or_create(workspace=address.workspace, key=address.channel)
        [channel] = _locked_channel(address.workspace, address.channel)
    if incoming.audience and incoming.audience != channel.audience:
        Channel.objects.filter(pk=channel.pk).update(audience=incoming.audience, audience_checked_at=timezone.now())
    if thread := _locked_thread.first(channel.pk, address.thread):
        return thread, False
    return insert(Thread(channel=channel, key=address.thread, whole=incoming.key == address.thread)), True


@prepared
def _locked_channel(workspace: str, key: str) -> QuerySet[Channel]:
    return Channel.objects.select_for_update(no_key=True).filter(workspace=workspace, key=key)


@prepared
def _locked_thread(channel_id: int, key: str) -> QuerySet[Thread]:
    return Thread.objects.select_for_update(no_key=True).filter(channel=channel_id, key=key)


def _leaves_asker_waiting(message: Message, *, limited: bool, held: bool) -> bool:
    """A reread or a catch-up can bring in a mention long after its writer gave up."""
    uncovered = message.mentions_murph and message.skip_reason == NOT_COVERED
    return (limited or uncovered) and (held or timezone.now() - message.sent_at < STILL_WAITING)


def _start(message: Message, session: Session, delay: timedelta, way_in: WayIn, *, is_new: bool) -> int:
    run = insert(
        Run(message=message, thread=message.thread, session=session, way_in=way_in, due_at=timezone.now() + delay)
    )
    if not is_new:
        # The new run also takes over whatever the one that it supersedes was to answer.
        unended = message.thread.runs.filter(outcome="", message__actor=message.actor).exclude(pk=run.pk)
        message.thread.runs.filter(Q(pk__in=unended) | Q(superseded_by__in=unended)).update(superseded_by=run)
    if not delay:
        Run.wake(run.pk)
    return run.pk


def _reason_to_skip(incoming: ChatMessage, thread: Thread, covering: list[Session], *, addressed: bool) -> str:
    if incoming.from_bot or incoming.from_murph:
        return FROM_A_BOT
    if incoming.direct:
        return DIRECT
    if not covering:
        return NOT_COVERED
    if not addressed and (reason := addressing.reason_to_keep_quiet(incoming, thread)):
        return reason
    return PAUSED if sessions.is_paused() else ""


def _doubt_audience(change: AudienceChanged) -> None:
    """The time is new at each event, so that a check under way can tell that it was overtaken."""
    channels = Channel.objects.filter(workspace=change.workspace, **({"key": change.channel} if change.channel else {}))
    with write():
        channels.update(audience_checked_at=timezone.now() - AUDIENCE_LIFETIME)


def _change(change: MessageChanged) -> None:
    stored = Message.objects.filter(channel__workspace=change.workspace, channel__key=change.channel, key=change.key)
    with write(durable=True):
        message = stored.filter(deleted=False).first()
        if not message:
            return
        # Unfurls, new replies and Murph's own edits arrive as changes too.
        if change.text is not None and (message.from_murph or not storing.differs(message.text, change.text)):
            return
        text, deleted = storing.text(change.text or ""), change.text is None
        stored.update(text=text, deleted=deleted, files=[] if deleted else message.files)
        # A name that was learned since is no edit.
        is_edit = deleted or names.spell(change.workspace, message.text) != text
        if is_edit and not (message.from_bot or message.from_murph):
            note_change(message.thread_id)


def note_change(thread_id: int) -> None:
    Thread.objects.filter(pk=thread_id).update(revision=F("revision") + 1)
    outbox.publish("thread.changed", thread=thread_id)
