"""A plain question starts a run once nobody has answered it for some minutes, where the session says so."""

from coverage.intake import addressing, gateway, limits, missed, storing, unmentioned
from coverage.models import Channel, Message, Overheard, Thread
from coverage.sessions import sessions
from integrations.db.database import write
from integrations.jobs import jobs
from integrations.runtime import runtime

LATER_MESSAGES_READ = 20


def fire(overheard_id: int) -> None:
    jobs.work(Overheard.objects.all, overheard_id, _attempt, lambda lease, error: lease.finish())


def _attempt(lease: jobs.Lease[Overheard]) -> None:
    thread = lease.job.message.thread
    channel = thread.channel
    listening = [each for each in sessions.covering(channel.workspace, channel.key) if each.unanswered_minutes]
    if not listening or sessions.is_paused():
        return lease.finish()
    missed.reread(thread, runtime.current().platform(channel.workspace))
    with write(durable=True):
        # In intake's order.
        Channel.objects.select_for_update(no_key=True).get(pk=channel.pk)
        Thread.objects.select_for_update(no_key=True).get(pk=thread.pk)
        lease.finish()
        question = Message.objects.get(pk=lease.job.message_id)
        if _still_waits(question) and not _refused(question):
            Message.objects.filter(pk=question.pk).update(skip_reason="")
            gateway.start_overheard(question, listening[0])
    return None


def _still_waits(question: Message) -> bool:
    if question.deleted or not unmentioned.is_question(question.text) or question.thread.runs.exists():
        return False
    people = addressing.possible_answers().filter(channel=question.channel_id, sent_at__gt=question.sent_at)
    # Many answer in the channel itself. What the asker adds to the thread may be "never mind".
    in_channel = unmentioned.at_top_level(people).exclude(actor=question.actor)
    remarks = in_channel.values_list("text", flat=True)[:LATER_MESSAGES_READ]
    return not people.filter(thread=question.thread_id).exists() and all(map(unmentioned.is_question, remarks))


def _refused(question: Message) -> bool:
    asked = storing.as_incoming(question)
    return bool(limits.admit(asked, question.channel_id, question.thread_id, runtime.current().config.limits).refusal)
