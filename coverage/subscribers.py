from datetime import timedelta
from functools import partial

from coverage.chat import alerts, feedback, interactions, notices, slash_command
from coverage.evaluation import trial
from coverage.intake import missed, naming
from coverage.models import Action, Alert, Calendar, Feedback, Outcome, Post, Run, Schedule
from coverage.models.chat import KEY_LENGTH
from coverage.sessions.scheduling import schedules
from coverage.teammates import commands, follow_through, handoffs, offers
from integrations.channels.base import COMMAND
from integrations.jobs import failures
from integrations.jobs.outbox import Payload, subscribe
from integrations.models import FailedJob
from integrations.runtime import runtime

interactions.register(COMMAND, partial(slash_command.run, more=commands.VERBS))
interactions.register(offers.TAKE, handoffs.on_click)
interactions.register(offers.DECLINE, handoffs.on_click)
for kind in Feedback.Kind:
    interactions.register(f"feedback.{kind}", feedback.on_click)


@subscribe("run.ended", when=lambda news: news["outcome"] not in (Outcome.SENT, Outcome.BLOCKED))
@subscribe("run.urgent")
def tell_who_waits(news: Payload) -> None:
    follow_through.after_outcome(news["run"])


@subscribe("action.retired")
@subscribe("action.sent", when=lambda news: news["reviewed"])
def follow_review(news: Payload) -> None:
    for run_id in Action.objects.filter(pk=news["action"]).values_list("run", flat=True):
        follow_through.after_review(run_id)


@subscribe("thread.changed", when=lambda news: handoffs.open_ones().filter(run__thread=news["thread"]).exists())
def settle_handoffs(news: Payload) -> None:
    handoffs.settle(news["thread"])


@subscribe("escalation.opened", when=lambda news: news.get("needs_person", False))
def report_person_at_risk(news: Payload) -> None:
    alerts.tell_crisis_contact(news["escalation"])


@subscribe("post.failed")
def skip_unreachable_teammate(news: Payload) -> None:
    handoffs.skip_unreachable(news["post"])


@subscribe("calendar.changed")
def follow_calendar(news: Payload) -> None:
    handoffs.reconsider()
    for schedule in Schedule.objects.filter(holidays=news["calendar"]):
        schedules.replan(schedule)


@subscribe("calendar.failed")
def report_failing_calendar(news: Payload) -> None:
    for calendar in Calendar.objects.filter(pk=news["calendar"]).exclude(error=""):
        text = f"The calendar {calendar} is failing, so Murph goes by its last good copy. {calendar.error}"
        alerts.tell_operators(f"calendar:{calendar.pk}", text, quiet=timedelta(days=1))


@subscribe("message.skipped")
def explain_silence(news: Payload) -> None:
    notices.explain_silence(news["message"])


@subscribe("questions.found")
def admit_found_questions(news: Payload) -> None:
    missed.admit(news["thread"])


@subscribe(naming.TOPIC)
def learn_name(news: Payload) -> None:
    naming.learn_writer(news["message"])


@subscribe(trial.WANTED)
def test_the_second_look(news: Payload) -> None:
    trial.run(runtime.current())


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
