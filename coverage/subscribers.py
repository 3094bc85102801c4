from coverage.chat import alerts, feedback, interactions, notes, notices, slash_command
from coverage.models import Alert, Feedback, Outcome, Post, Run
from integrations.channels.base import COMMAND
from integrations.jobs.outbox import Payload, subscribe

interactions.register(COMMAND, slash_command.run)
for kind in Feedback.Kind:
    interactions.register(f"feedback.{kind}", feedback.on_click)


@subscribe("run.ended", when=lambda news: news["outcome"] not in (Outcome.SENT, Outcome.BLOCKED))
def tell_who_waits(news: Payload) -> None:
    if run := notes.load(news["run"]):
        if run.outcome == Outcome.QUEUED:
            alerts.tell_urgent_contacts(run.pk)
        if note := notes.on_outcome(run):
            note.post()


@subscribe("message.skipped")
def explain_silence(news: Payload) -> None:
    notices.explain_silence(news["message"])


@subscribe("message.direct")
def decline_direct_message(news: Payload) -> None:
    notices.decline_direct_message(news["message"])


@subscribe("run.ended", when=lambda news: news["outcome"] == Outcome.FAILED)
def report_failed_run(news: Payload) -> None:
    if run := Run.objects.filter(pk=news["run"]).first():
        alerts.tell_operators("failures", f"Run {run.pk} failed, and others may follow. {run.reason}")


@subscribe("post.failed")
def report_failed_post(news: Payload) -> None:
    # An alert that fails in chat goes by email.
    failed = Post.objects.filter(pk=news["post"]).exclude(pk__in=Alert.objects.filter(post=news["post"]).values("post"))
    if post := failed.select_related("thread__channel").first():
        alerts.tell_operators("failures", f"A message for {post.thread.channel} failed. {post.error}")
