"""Reading a thread from its platform, for what no event brought."""

from dataclasses import replace

from django.utils import timezone

from coverage.intake import addressing, gateway, markers, storing
from coverage.models import Message, Session, Thread
from integrations.channels.base import ChatMessage, MessageChanged, Platform, Readable
from integrations.db.database import write
from integrations.jobs import outbox
from integrations.runtime import runtime
from integrations.text import pointing

UNDECIDED = "Murph found it in its thread, and is about to decide on it."
EXPIRED = "It is older than the retention limit, so Murph may have answered it and forgotten."


def reread(thread: Thread, platform: Platform) -> list[ChatMessage]:
    """Bring the stored thread up to date. It starts no run: a question that it finds goes to intake by the outbox."""
    if not isinstance(platform, Readable):
        return []
    if not thread.key:
        return platform.read_thread(thread.address)
    found = _read(thread, platform)
    with write():
        if _store(thread, found):
            outbox.publish("questions.found", thread=thread.pk)
    return found


def take_in(thread: Thread, platform: Platform) -> None:
    """For a run in a thread that Murph has not seen whole. Its asker may have written again, so nothing waits."""
    if isinstance(platform, Readable):
        found = _read(thread, platform)
        with write():
            _store(thread, found)
            markers.settle_handled(admit(thread.pk), found)


def take_in_above(call: Message, thread: Thread, platform: Platform) -> None:
    """For a top-level "@Murph ^" under a message from before the session, which then joins the call's thread."""
    is_alone = call.key == thread.key and not (call.replies_to or call.files)
    if not (is_alone and isinstance(platform, Readable) and pointing.points_above(call.text)):
        return
    at_top = platform.read_thread(replace(thread.address, thread=""))
    above = [each for each in at_top if each.sent_at <= call.sent_at and each.key != call.key][-1:]
    for message in storing.without_erased(thread.channel.workspace, above):
        if not message.from_murph:
            with write():
                row = storing.row(message, thread, addressing.CONTEXT, Message.Origin.CHANNEL)
                Message.objects.bulk_create([row], ignore_conflicts=True)


def admit(thread_id: int) -> list[int]:
    """Decide on the questions that a read found, and return their runs."""
    waiting = Message.objects.filter(thread=thread_id, skip_reason=UNDECIDED).select_related("thread__channel")
    with write():
        Thread.objects.select_for_update(no_key=True).filter(pk=thread_id).first()
        return [run for message in waiting if (run := gateway.decide_on(message))]


def _read(thread: Thread, platform: Readable) -> list[ChatMessage]:
    """Also records the edits and deletions that it shows."""
    address = thread.address
    stored = list(thread.messages.filter(deleted=False, from_murph=False).exclude(origin=Message.Origin.BUTTON))
    found = platform.read_thread(address)
    texts = {message.key: message.text for message in found}
    for message in stored:
        if message.origin == Message.Origin.CHANNEL:
            texts |= {each.key: each.text for each in platform.read_thread(replace(address, thread=message.key))}
        if message.key not in texts or storing.differs(message.text, texts[message.key]):
            gateway.receive(MessageChanged(address.workspace, address.channel, message.key, texts.get(message.key)))
    return found


def _store(thread: Thread, found: list[ChatMessage]) -> bool:
    """All that is new, in one batch. Returns whether some of it may be for Murph."""
    Thread.objects.filter(pk=thread.pk).update(whole=True)  # This also takes the lock that intake takes.
    theirs = {each.key: each for each in found if not each.from_murph}
    known = set(Message.objects.filter(channel=thread.channel_id, key__in=theirs).values_list("key", flat=True))
    rows = []
    if new := [each for key, each in theirs.items() if key not in known]:
        new = storing.without_erased(thread.channel.workspace, new)
        for_away = Session.objects.unended().filter(workspace=thread.channel.workspace, answers_for_away=True).exists()
        askers = {each.actor for each in new if each.mentions_murph or (for_away and "@" in each.text)}
        askers |= set(thread.runs.values_list("message__actor", flat=True))
        rows = [storing.row(each, thread, _skip_reason(each, askers)) for each in new]
        Message.objects.bulk_create(rows, ignore_conflicts=True)
        if not all(row.from_bot or row.deleted for row in rows):
            gateway.note_change(thread.pk)
    thread.refresh_from_db(fields=["revision", "whole"])
    return any(row.skip_reason == UNDECIDED for row in rows)


def _skip_reason(message: ChatMessage, askers: set[str]) -> str:
    if message.from_bot:
        return gateway.FROM_A_BOT
    if message.actor not in askers:
        return addressing.CONTEXT
    days = runtime.current().config.retention.messages
    return EXPIRED if days and (timezone.now() - message.sent_at).days >= days else UNDECIDED
