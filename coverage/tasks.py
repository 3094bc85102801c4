from celery import shared_task

from coverage import delivery, loop


@shared_task
def handle_run(run_id: int) -> None:
    loop.handle(run_id)


@shared_task
def deliver_post(post_id: int) -> None:
    delivery.deliver(post_id)
