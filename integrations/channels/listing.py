"""Lists each workspace's people and channels in the background. A rate limit or a restart loses no page."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.utils import timezone

from integrations.channels.base import Directory, Platform
from integrations.db.database import write
from integrations.errors import ServiceError
from integrations.jobs import jobs
from integrations.models import Listing
from integrations.text.secrets import mask

INTERVAL = timedelta(minutes=30)
# Events keep what was listed current. This bounds the harm of a missed one.
LIFETIME = timedelta(hours=1)
AFTER_A_FAILURE = timedelta(minutes=1)
# How long a question waits before it looks again: for a listing's first page, and for one of many pages.
BRIEF_SECONDS, LONG_SECONDS = 3, 30


def keep(workspace: str) -> Listing:
    """Start listing a workspace, unless that goes on already."""
    now = timezone.now()
    if (row := Listing.objects.filter(workspace=workspace).first()) and row.due_at:
        return row
    with write():
        row, is_new = Listing.objects.get_or_create(workspace=workspace)
        failed = Listing.objects.filter(pk=row.pk, due_at=None, failed_at__lt=now - AFTER_A_FAILURE)
        if is_new or failed.update(due_at=now, attempts=0):
            Listing.wake(row.pk)
    row.refresh_from_db()
    return row


def require(workspace: str) -> None:
    """Raises unless the workspace was listed lately."""
    row = keep(workspace)
    if row.listed_at and timezone.now() - row.listed_at < LIFETIME:
        return
    if not row.due_at:
        raise ServiceError(f"Murph could not list the workspace's people. {row.error}", retry=False)
    wait = LONG_SECONDS if row.cursor else BRIEF_SECONDS
    raise ServiceError("Murph is still listing the workspace's people.", wait=wait)


def work(listing_id: int, platform_of: Callable[[str], Platform]) -> None:
    jobs.work(Listing.objects.all, listing_id, partial(_list, platform_of), _give_up)


def _list(platform_of: Callable[[str], Platform], lease: jobs.Lease[Listing]) -> None:
    row = lease.job
    if isinstance(platform := platform_of(row.workspace), Directory):
        # A cursor from before a long stop has expired, and so have the pages before it.
        if not row.cursor or timezone.now() - row.started_at > INTERVAL:
            lease.update(cursor="", started_at=timezone.now())
        seen = {row.cursor}
        while cursor := platform.list_page(row.workspace, row.cursor):
            if cursor in seen:
                raise ServiceError("The platform gave the same page twice.", retry=False)
            seen.add(cursor)
            # Only tries that bring nothing count towards giving up.
            lease.update(cursor=cursor, attempts=1)
    lease.postpone(INTERVAL.total_seconds(), cursor="", listed_at=row.started_at, attempts=0, error="")


def _give_up(lease: jobs.Lease[Listing], error: str) -> None:
    lease.finish(cursor="", error=mask(error), failed_at=timezone.now())
