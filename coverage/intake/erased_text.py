"""Erased text stays in SQLite's files until it is overwritten."""

from coverage.models import Erasure
from integrations.db import overwriting
from integrations.jobs import failures, jobs

READER_WAIT_SECONDS = 1


def overwrite(erasure_id: int) -> None:
    """Take erased text out of the database's files, as soon as nobody reads them as they were."""
    jobs.work(Erasure.objects.all, erasure_id, _overwrite, failures.give_up)


def _overwrite(lease: jobs.Lease[Erasure]) -> None:
    if not lease.job.rewritten:
        overwriting.rewrite_file()
        lease.update(rewritten=True)
    if overwriting.empty_journal():
        lease.finish()
    else:
        lease.postpone(READER_WAIT_SECONDS, attempts=0)
