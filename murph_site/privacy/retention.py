"""The limits under `retention` in config.yaml."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from coverage.memory import export
from coverage.models import Action, Alert, Handoff, Message, Offer, Post, Reminder, Run, Session, Thread
from integrations.audit import audit
from integrations.db.database import write
from integrations.jobs import failures
from integrations.models import AuditEntry, OutboxEvent
from integrations.runtime import runtime
from murph_site.models import WebhookDelivery
from murph_site.privacy import attributions
from review.learning import gaps
from safety.people import erasure as murphy

# Small transactions, so that intake never waits long for the database.
BATCH = 100
DELIVERIES_KEPT = timedelta(days=30)


def enforce() -> dict[str, int]:
    """Delete what is past its retention limit, and return how much that was."""
    limits, now = runtime.current().config.retention, timezone.now()
    deleted: dict[str, Any] = _expire_messages(now - timedelta(days=limits.messages)) if limits.messages else {}
    with write():
        if limits.audit:
            deleted["audit_entries"] = AuditEntry.objects.filter(at__lt=now - timedelta(days=limits.audit)).delete()[0]
        WebhookDelivery.objects.filter(due_at=None, created_at__lt=now - DELIVERIES_KEPT).delete()
        OutboxEvent.objects.filter(due_at=None, at__lt=now - DELIVERIES_KEPT).delete()
        failures.prune()
        if any(deleted.values()):
            audit.record("retention", "expired", "old records", **deleted)
    return deleted


def blank_notes(posts: QuerySet[Post]) -> None:
    """Empties briefs and cards, which quote many people. Their rows stay, so that none is posted again."""
    # An offer to a teammate quotes nobody, and each update of it needs its links.
    offered = Offer.objects.filter(handoff__closed_at=None, post__isnull=False).values("post")
    posts.filter(thread__key="", due_at=None).exclude(note="").exclude(pk__in=offered).update(note="", links=[])


def _expire_messages(before: datetime) -> dict[str, int]:
    threads = 0
    while True:
        with write():
            if not (batch := list(_quiet_threads(before).values_list("pk", flat=True)[:BATCH])):
                break
            threads += _delete_if_still_quiet(batch, before)
    with write():
        blank_notes(old := Post.objects.filter(created_at__lt=before))
        failures.of_kind(Post).filter(job__in=old.values("pk")).delete()
        Alert.objects.filter(due_at=None, at__lt=before).delete()
        Session.objects.filter(ends_at__lt=before).exclude(handover="").update(handover="")
    export.refresh()
    return {"threads": threads, "screenings": murphy.expire(before)}


def _delete_if_still_quiet(batch: list[int], before: datetime) -> int:
    """On PostgreSQL a message may have arrived since they were listed. Under the lock, no other can."""
    locked = list(Thread.objects.select_for_update().filter(pk__in=batch).values_list("pk", flat=True))
    quiet = list(_quiet_threads(before).filter(pk__in=locked).values_list("pk", flat=True))
    attributions.attribute(quiet)
    gaps.forget(Run.objects.filter(thread__in=quiet))
    Thread.objects.filter(pk__in=quiet).delete()
    return len(quiet)


def _quiet_threads(before: datetime) -> QuerySet[Thread]:
    """A thread goes whole, once its last message is old and nothing in it still waits."""
    here = OuterRef("pk")
    return Thread.objects.exclude(key="").filter(
        ~Exists(Message.objects.filter(thread=here, sent_at__gte=before)),
        ~Exists(Run.objects.filter(thread=here, outcome="")),
        ~Exists(Action.objects.filter(run__thread=here, state=Action.State.QUEUED)),
        ~Exists(Post.objects.filter(thread=here, due_at__isnull=False)),
        ~Exists(Handoff.objects.filter(run__thread=here, closed_at=None)),
        ~Exists(Reminder.objects.filter(action__run__thread=here, due_at__isnull=False)),
    )
