from coverage.chat import alerts, feedback, interactions, notes, notices, slash_command
from coverage.intake import missed, naming
from coverage.models import Alert, Feedback, Outcome, Post, Run
from coverage.models.chat import KEY_LENGTH
from integrations.channels.base import COMMAND
from integrations.jobs import failures
from integrations.jobs.outbox import Payload, subscribe
from integrations.models import FailedJob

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


@subscribe("questions.found")
def admit_found_questions(news: Payload) -> None:
    missed.admit(news["thread"])


@subscribe(naming.TOPIC)
def learn_name(news: Payload) -> None:
    naming.learn_writer(news["message"])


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
    if (post := failed.select_related("thread__channel").first()) and not failures.is_listed(post):
        alerts.tell_operators("failures", f"A message for {post.thread.channel} failed. {post.error}")


@subscribe(failures.TOPIC)
def report_failed_job(news: Payload) -> None:
    for job in FailedJob.objects.filter(pk=news["failure"]):
        # A run of like failures is one alert, and never hides one of another kind, such as the urgent contact's.
        key = f"job:{job.what}" if job.kind == Post._meta.label_lower else f"job:{job.kind}"
        alerts.tell_operators(key[:KEY_LENGTH], f"{job} failed. {job.error} You can retry it under Failed jobs.")
