from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import close_old_connections


def create_app() -> Celery:
    # Celery's Django fix-up would reopen SQLite for every task.
    created = Celery("murph", fixups=[], set_as_current=False)
    created.conf.update(
        broker_url=settings.REDIS_URL or "memory://localhost/",
        broker_transport=None if settings.REDIS_URL else "murph_site.runner.transport:Transport",
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={"socket_timeout": 5, "socket_connect_timeout": 2, "max_retries": 0},
        # A wake-up that cannot be sent must not hold up an acknowledgement. The sweeper makes up for it.
        task_publish_retry=False,
        task_routes={"coverage.tasks.handle_run": {"queue": "runs"}, "coverage.tasks.deliver_post": {"queue": "posts"}},
        task_default_queue="chores",
        task_ignore_result=True,
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
    )
    return created


app = create_app()
app.set_default()


@signals.task_postrun.connect
def release_connection(**_: Any) -> None:
    close_old_connections()
