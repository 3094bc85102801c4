from celery import shared_task

from coverage.calendars import feeds
from coverage.chat import alerts
from coverage.connections import catch_up, health
from coverage.delivery import reminders, sending
from coverage.intake import erased_text, overhearing
from coverage.loop import loop
from coverage.memory import export
from coverage.sessions.scheduling import schedules
from coverage.teammates import handoffs
from integrations.db import database
from integrations.jobs.periodic import every


@shared_task
def handle_run(run_id: int) -> None:
    with database.pooled("runs"):
        loop.handle(run_id)


@shared_task
def deliver_post(post_id: int) -> None:
    with database.pooled("posts"):
        sending.deliver(post_id)


@shared_task
def open_session(schedule_id: int) -> None:
    schedules.open_due(schedule_id)


@shared_task
def take_up_question(overheard_id: int) -> None:
    overhearing.fire(overheard_id)


@shared_task
def move_handoff(handoff_id: int) -> None:
    handoffs.move(handoff_id)


@shared_task
def refresh_calendar(calendar_id: int) -> None:
    feeds.refresh(calendar_id)


@shared_task
def send_reminder(reminder_id: int) -> None:
    reminders.fire(reminder_id)


@every(seconds=300)
def export_memory() -> None:
    """Notes also go when their thread is erased, and the export may just have been turned on."""
    export.refresh()


@shared_task
def catch_up_channel(catch_up_id: int) -> None:
    catch_up.read(catch_up_id)


@shared_task
def overwrite_erased(erasure_id: int) -> None:
    erased_text.overwrite(erasure_id)


@shared_task
def raise_alert(alert_id: int) -> None:
    alerts.send(alert_id)


@every(seconds=60)
def watch_connections() -> None:
    catch_up.schedule()
    health.watch()
