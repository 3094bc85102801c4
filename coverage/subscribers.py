from datetime import datetime, timedelta
from functools import partial

from coverage.chat import alerts, feedback, interactions, notices, slash_command
from coverage.evaluation import trial
from coverage.intake import missed, naming, resuming
from coverage.models import Action, Alert, Calendar, Feedback, Handoff, Outcome, Post, Run, Schedule
from coverage.models.chat import KEY_LENGTH
from coverage.sessions.scheduling import schedules
from coverage.teammates import commands, follow_through, handoffs, offers, urgent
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


@subscribe("run.ended", when=lambda payload: payload["outcome"] not in (Outcome.SENT, Outcome.BLOCKED))
@subscribe("run.urgent")
def tell_who_waits(payload: Payload) -> None:
    follow_through.after_outcome(payload["run"])


@subscribe("action.retired")
@subscribe("action.sent", when=lambda payload: payload["reviewed"])
def follow_review(payload: Payload) -> None:
    for run_id in Action.objects.filter(pk=payload["action"]).values_list("run", flat=True):
        follow_through.after_review(run_id)


@subscribe("thread.changed", when=lambda payload: handoffs.open_ones().filter(run__thread=payload["thread"]).exists())
def settle_handoffs(payload: Payload) -> None:
    handoffs.settle(payload["thread"])


def _ends_a_handoff(payload: Payload) -> bool:
    return payload["outcome"] == Outcome.SENT and Handoff.runs.through.objects.filter(run=payload["run"]).exists()


@subscribe("run.ended", when=_ends_a_handoff)
def settle_after_retry(payload: Payload) -> None:
    for thread_id in Run.objects.filter(pk=payload["run"]).values_list("thread", flat=True):
        handoffs.settle(thread_id)


@subscribe("pause.ended")
def follow_pause(payload: Payload) -> None:
    resuming.wake_threads()
    follow_through.after_pause(datetime.fromisoformat(payload["began"]))


@subscribe(resuming.TOPIC)
def take_up_held_questions(payload: Payload) -> None:
    resuming.take_up(payload["thread"])


@subscribe("message.limited")
def alert_over_limit(payload: Payload) -> None:
    urgent.alert_over_limit(payload["message"])


@subscribe("post.failed")
def admit_failed_alert(payload: Payload) -> None:
    urgent.admit_failure(payload["post"])


@subscribe("escalation.opened", when=lambda payload: payload.get("needs_person", False))
def report_person_at_risk(payload: Payload) -> None:
    alerts.tell_crisis_contact(payload["escalation"])


@subscribe("post.failed")
def skip_unreachable_teammate(payload: Payload) -> None:
    handoffs.skip_unreachable(payload["post"])


@subscribe("calendar.changed")
def follow_calendar(payload: Payload) -> None:
    handoffs.reconsider()
    for schedule in Schedule.objects.filter(holidays=payload["calendar"]):
        schedules.replan(schedule)


@subscribe("calendar.failed")
def report_failing_calendar(payload: Payload) -> None:
    for calendar in Calendar.objects.filter(pk=payload["calendar"]).exclude(error=""):
        text = f"The calendar {calendar} is failing, so Murph goes by its last good copy. {calendar.error}"
        alerts.tell_operators(f"calendar:{calendar.pk}", text, quiet=timedelta(days=1))


@subscribe("message.skipped")
def explain_silence(payload: Payload) -> None:
    notices.explain_silence(payload["message"])


@subscribe("questions.found")
def admit_found_questions(payload: Payload) -> None:
    missed.admit(payload["thread"])


@subscribe(naming.TOPIC)
def learn_name(payload: Payload) -> None:
    naming.learn_writer(payload["message"])


@subscribe(trial.WANTED)
def test_the_second_look(payload: Payload) -> None:
    trial.run(runtime.current())


@subscribe("message.direct")
def decline_direct_message(payload: Payload) -> None:
    notices.decline_direct_message(payload["message"])


@subscribe("run.ended", when=lambda payload: payload["outcome"] == Outcome.FAILED)
def report_failed_run(payload: Payload) -> None:
    if run := Run.objects.filter(pk=payload["run"]).first():
        alerts.tell_operators("failures", f"Run {run.pk} failed, and others may follow. {run.reason}")


@subscribe("post.failed")
def report_failed_post(payload: Payload) -> None:
    # An alert that fails in chat goes by email.
    failed = Post.objects.filter(pk=payload["post"]).exclude(
        pk__in=Alert.objects.filter(post=payload["post"]).values("post")
    )
    if (post := failed.select_related("thread__channel").first()) and not failures.is_listed(post):
        alerts.tell_operators("failures", f"A message for {post.thread.channel} failed. {post.error}")


@subscribe(failures.TOPIC)
def report_failed_job(payload: Payload) -> None:
    for job in FailedJob.objects.filter(pk=payload["failure"]):
        # A run of like failures is one alert, and never hides one of another kind, such as the urgent contact's.
        key = f"job:{job.what}" if job.kind == Post._meta.label_lower else f"job:{job.kind}"
        alerts.tell_operators(key[:KEY_LENGTH], f"{job} failed. {job.error} You can retry it under Failed jobs.")
