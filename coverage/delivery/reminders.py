"""The `remind` action: a promise in the thread now, and a note there when the time comes."""

import textwrap

from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from coverage.delivery import delivery
from coverage.models import Action, Reminder
from coverage.policy.case import Case
from integrations.db.database import write
from integrations.jobs import failures, jobs
from integrations.text.language import answering
from integrations.text.secrets import mask

QUOTED_CHARACTERS = 300


def arm(action: Action) -> None:
    """Call this in the transaction that records the promise as sent."""
    if at := Case.model_validate(action.run.case).remind_at:
        Reminder.objects.get_or_create(action=action, defaults={"at": at, "due_at": max(at, timezone.now())})


def fire(reminder_id: int) -> None:
    jobs.work(Reminder.objects.all, reminder_id, _fire, failures.give_up)


def _fire(lease: jobs.Lease[Reminder]) -> None:
    """The timer ends in the transaction that makes its post, and delivery sends a post once."""
    run = lease.job.action.run
    with write():
        lease.finish()
        if run.message.deleted or not run.case:
            return
        # The words that were screened, and not a later edit.
        asked = Truncator(mask(run.case["question"])).chars(QUOTED_CHARACTERS)
        with answering(asked):
            lead = _("Here is the reminder that you asked for:")
        delivery.post_note(run.thread, f"{lead}\n\n{textwrap.indent(asked, '> ', lambda line: True)}", about=run)
        run.events.create(kind="reminded")
