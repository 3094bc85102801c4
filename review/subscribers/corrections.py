from coverage.models import Post
from integrations.jobs import outbox
from review.queue import corrections


@outbox.subscribe("post.failed")
def roll_back_correction(payload: outbox.Payload) -> None:
    for change in Post.objects.filter(pk=payload["post"], amends__action__isnull=False):
        corrections.roll_back(change)
